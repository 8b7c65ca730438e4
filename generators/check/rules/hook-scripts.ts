import { type HookScript, readHookCommand } from '../../claude/hook-command.ts';
import { findIgnoredDenial, type IgnoredDenial } from '../../claude/hook-denial.ts';
import { GUARD_EVENTS } from '../../claude/hook-shape.ts';
import { commandOf, type Hook } from '../../claude/hooks.ts';
import { isText } from '../../shared/values.ts';
import { identifyCommand } from '../../wiring/identify.ts';
import type { LoadedAgent } from '../agent.ts';
import { about, defineRule, type Problem } from '../rule.ts';
import { resolveHookPath } from '../verdict/scripts.ts';

const FROM_ROOT =
  'Start the command with: cd "$(git rev-parse --show-toplevel)" || exit 2; and give the path from there.';

/** The hooks that we did not write, in the agent's frontmatter and in the project's settings. */
function writtenByHand({ hooks, protection }: LoadedAgent): Hook[] {
  const inSettings = protection.hooks.filter(
    ({ settings }) => settings && settings.layer !== 'user',
  );
  return [...hooks, ...inSettings].filter(({ handler }) => !identifyCommand(handler.command));
}

function* listScripts(agent: LoadedAgent): Iterable<[HookScript, Hook, Problem['at']]> {
  for (const hook of writtenByHand(agent)) {
    for (const script of readHookCommand(hook).scripts) {
      yield [script, hook, { key: 'hooks', text: script.text.split('/').at(-1) }];
    }
  }
}

export const hookRelativePath = defineRule({
  id: 'hook-relative-path',
  severity: 'warning',
  summary: "A hook's script is found only from the project's top folder",
  *check(agent) {
    for (const [{ base, text }, { event }, at] of listScripts(agent)) {
      if (base === 'working') {
        const message = (paths: string): string =>
          `Once Claude Code is in another folder, it does not find ${paths}, because the path is relative.`;
        yield { at, ...about(text, message), hint: FROM_ROOT };
      }
      if (base === 'launch' && agent.agentFolder.scope !== 'user' && GUARD_EVENTS.includes(event)) {
        const message =
          'CLAUDE_PROJECT_DIR is where Claude Code started, so a launch from a sub-folder misses the script.';
        yield { at, message, hint: FROM_ROOT };
      }
    }
  },
});

export const hookUnquotedPath = defineRule({
  id: 'hook-unquoted-path',
  severity: 'warning',
  summary: "A hook's path breaks where a folder name has a space",
  *check(agent) {
    const { scope, root } = agent.agentFolder;
    for (const [{ splits }, , at] of listScripts(agent)) {
      if (!splits) continue;
      const breaksHere = scope === 'project' && /\s/.test(root);
      yield {
        at,
        severity: breaksHere ? 'error' : 'warning',
        message: `The path is not in quotes, so the hook fails where a folder's name has a space${breaksHere ? ', as here' : ''}.`,
        hint: 'Write "$CLAUDE_PROJECT_DIR" in double quotes.',
      };
    }
  },
});

export const hookFailsOpen = defineRule({
  id: 'hook-fails-open',
  severity: 'note',
  summary: 'A guard that crashes lets the call through',
  *check({ protection }) {
    const guards = protection.hooks.filter(({ own, settings }) => !own && !settings);
    if (!guards.some(failsOpen)) return;
    yield {
      at: { key: 'hooks', text: 'command' },
      message: 'If the guard crashes, times out or lacks its interpreter, the call is let through.',
      hint: 'End the command with "|| exit 2", and add "onFailure: block".',
    };
  },
});

function failsOpen(hook: Hook): boolean {
  const { scripts, failsClosed } = readHookCommand(hook);
  return scripts.length > 0 && !failsClosed && hook.handler.onFailure !== 'block';
}

const DENY_PROPERLY = 'To block a call, print the reason on standard error and exit 2.';

const IGNORED_DENIALS: Record<IgnoredDenial, string> = {
  'no-event-name': 'its JSON lacks "hookEventName": "PreToolUse"',
  'not-nested': 'its "permissionDecision" is not inside "hookSpecificOutput"',
  'decision-deny': 'its "decision" is not "block"',
  'permission-block': 'its "permissionDecision" is not "deny"',
  'on-stderr': 'it prints its JSON on standard error',
  'exit-code': 'it exits with another code than 2',
};

export const hookDenialIgnored = defineRule({
  id: 'hook-denial-ignored',
  severity: 'warning',
  summary: 'A guard says no in a way that Claude Code ignores',
  *check(agent) {
    for (const hook of writtenByHand(agent)) {
      // With `onFailure: block`, a wrong exit code and invalid JSON do block.
      if (hook.event !== 'PreToolUse' || hook.handler.onFailure === 'block') continue;
      const { scripts, failsClosed } = readHookCommand(hook);
      const texts = scripts.map((script) => agent.disk.text(resolveHookPath(script, agent) ?? ''));
      if (!texts.every(isText)) continue;
      const mistake = findIgnoredDenial([commandOf(hook), ...texts], failsClosed);
      if (!mistake) continue;
      const script = scripts[0]?.text.split('/').at(-1);
      const subject = script ? `The hook ${script}` : 'The hook';
      yield {
        at: { key: 'hooks', text: script },
        message: `${subject} tries to deny a call, but ${IGNORED_DENIALS[mistake]}, so Claude Code runs the call anyway.`,
        hint: DENY_PROPERLY,
      };
    }
  },
});
