// Files that work against what they were written for.

import { dirname, resolve } from 'node:path';
import { heldAmong } from '../../agent/powers/powers.ts';
import { splitFrontmatter } from '../../claude/frontmatter.ts';
import { EDIT_TOOLS, SHELL_TOOLS } from '../../claude/tools.ts';
import type { LoadedAgent } from '../agent.ts';
import { endsInCodeBlock, isInExample } from '../prose.ts';
import { about, defineRule } from '../rule.ts';

const JUDGES_UNCOMMITTED_WORK =
  /\b(?:review|check|test|audit|inspect|examin|verif|lint|look|read|summari|analy)[^.]{0,50}\b(?:uncommitted|(?:un)?staged|working[- ](?:tree|copy|directory)|(?:local|pending|current|recent|latest) (?:code )?(?:changes|edits|diff))/i;
const JUDGING_ROLE = /review|\btest[- ]?runn|\bruns? (?:the |all )?(?:\w+ |project's )?tests?\b/i;
const AFTER_EDITING =
  /\b(?:after|once)\b[^.]{0,40}\b(?:chang|edit|writ|modif)|\bbefore\b[^.]{0,40}\bcommit/i;
const HAS_OWN_SOURCE =
  /pull request|\bPRs?\b|\bbranch|\bcommitted\b|\b(?:clean|fresh) (?:checkout|copy|clone)|\bwithout\b/i;
const BRINGS_CHANGES_IN = /\bgh pr checkout\b|\bgit (?:checkout|switch|apply|cherry-pick)\b/;
const READS_UNCOMMITTED_WORK = /\bgit diff(?: --staged| --cached| HEAD)?(?: ?[`\r\n]| to )/;

export const worktreeHidesChanges = defineRule({
  id: 'worktree-hides-changes',
  severity: 'warning',
  summary: 'An agent that reviews or tests your changes runs in a worktree, which lacks them',
  *check(agent) {
    if (!agent.powers.isIsolated || !judgesLocalChanges(agent)) return;
    yield {
      at: { key: 'isolation' },
      message:
        'With "isolation: worktree" the agent works in a fresh checkout, so it never sees the uncommitted changes that it should review or test.',
      hint: 'Remove "isolation". If it is meant for pull requests or branches, say so in the description.',
    };
  },
});

function judgesLocalChanges({ name, description, bytes, powers }: LoadedAgent): boolean {
  const says = (pattern: RegExp): boolean => {
    const phrase = pattern.exec(description)?.[0];
    return phrase !== undefined && !HAS_OWN_SOURCE.test(phrase);
  };
  const opening = description.split(/\s+/, 4).join(' ');
  const hasRole = JUDGING_ROLE.test(`${name} ${opening}`);
  if (says(JUDGES_UNCOMMITTED_WORK) || (hasRole && says(AFTER_EDITING))) return true;

  const prompt = bytes.toString();
  if (HAS_OWN_SOURCE.test(description) || BRINGS_CHANGES_IN.test(prompt)) return false;
  // An agent that edits may well review and test changes of its own.
  if (heldAmong(powers, EDIT_TOOLS).length > 0) return powers.all && JUDGING_ROLE.test(name);
  return hasRole || READS_UNCOMMITTED_WORK.test(prompt);
}

const IMPORT = /(?<=^|\s)@([\w~./-]{1,200}\.[a-z]\w{0,5})(?=[.,;:)]?(?:\s|$))/gim;
const ONLY_LIST_MARKS = /^[\s\d.)*+-]*$/;
const MAX_MATCHES = 50;

export const promptImport = defineRule({
  id: 'prompt-import',
  severity: 'warning',
  summary: 'The prompt tries to include a file with @, which works only in CLAUDE.md and skills',
  *check(agent) {
    const { file, powers } = agent;
    const imports = [...findInPrompt(agent, '@', IMPORT)].filter(
      ({ text, found, offset }) =>
        isFileName(found, agent) && !endsInCodeBlock(text.slice(0, offset)),
    );
    if (imports.length === 0) return;
    const canRead = heldAmong(powers, ['Read', ...SHELL_TOOLS]).length > 0;
    // A sentence that names the file may still get the model to open it.
    const areInSentences = imports.every(({ text, offset }) => {
      const before = text.slice(text.lastIndexOf('\n', offset) + 1, offset);
      return !ONLY_LIST_MARKS.test(before);
    });
    for (const { text, found: path, offset } of imports) {
      yield {
        severity: canRead && areInSentences ? 'note' : 'warning',
        elsewhere: { file, text },
        at: { offset },
        ...about(
          `@${path}`,
          (paths) =>
            `In an agent's prompt, "@" includes no file. The agent sees only the text ${paths}.`,
        ),
        hint: canRead
          ? 'Paste the content into the prompt, preload it as a skill, or tell the agent to read the file.'
          : 'The agent cannot read files. Paste the content into the prompt, or preload it as a skill.',
      };
    }
  },
});

/** Tells `@docs/style.md` from a package such as `@acme/ui.js`, and from `@pytest.fixture`. */
function isFileName(path: string, { disk, agentFolder, file }: LoadedAgent): boolean {
  if (/\.(?:mdx?|txt)$|^[~.]/i.test(path)) return true;
  return [agentFolder.root, dirname(file)].some((top) => disk.kind(resolve(top, path)) === 'file');
}

const PLUGIN_VARIABLE = /(\$\{CLAUDE_PLUGIN_(?:ROOT|DATA)\}|\$CLAUDE_PLUGIN_(?:ROOT|DATA))"?\//g;

export const promptPluginVariable = defineRule({
  id: 'prompt-plugin-variable',
  severity: 'warning',
  summary: "The prompt uses a plugin's variable outside a plugin",
  *check(agent) {
    const { file, agentFolder } = agent;
    if (agentFolder.scope !== 'project' && agentFolder.scope !== 'user') return;
    // An agent that writes or reviews plugins names the variable on purpose.
    if (/\bplugins?\b/i.test(agent.description)) return;
    for (const { text, found, offset } of findInPrompt(agent, 'CLAUDE_PLUGIN_', PLUGIN_VARIABLE)) {
      yield {
        elsewhere: { file, text },
        at: { offset },
        ...about(
          found,
          (names) =>
            `Only a plugin's agent has ${names} filled in, so here the path leads nowhere.`,
        ),
        hint: 'Copy the file into the project, and write its path from the top folder.',
      };
    }
  },
});

/** The pattern's first group at each match outside examples. Few prompts hold `sign` at all. */
function* findInPrompt(
  { bytes }: LoadedAgent,
  sign: string,
  pattern: RegExp,
): Iterable<{ text: string; found: string; offset: number }> {
  if (!bytes.includes(sign)) return;
  const text = bytes.toString();
  const promptStart = splitFrontmatter(text)?.end ?? 0;
  const matches = [...text.matchAll(pattern)].filter(({ index }) => index > promptStart);
  for (const { 1: found = '', index: offset } of matches.slice(0, MAX_MATCHES)) {
    if (!isInExample(text, offset)) yield { text, found, offset };
  }
}
