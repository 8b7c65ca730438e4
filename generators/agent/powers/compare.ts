import { isDeepStrictEqual } from 'node:util';
import { isWiderMode } from '../../claude/fields.ts';
import { commandOf, type Hook, withoutUserKeys } from '../../claude/hooks.ts';
import { OPTIONAL_TOOLS, READING_TOOLS, serverNames, toolPrefixOf } from '../../claude/tools.ts';
import {
  canChangeFiles,
  entryKey,
  managesFiles,
  opensEverything,
  parseEntry,
} from '../../guard/index.ts';
import { identifyCommand } from '../../wiring/identify.ts';
import { SETTINGS_COMPARISONS } from './compare-settings.ts';
import { describeRewrites } from './describe.ts';
import { findEntryRewrites, holds, type PowerChange, type Powers } from './powers.ts';

const COMPARISONS: ((before: Powers, after: Powers, root?: string) => PowerChange[])[] = [
  toolChanges,
  denialChanges,
  isolationChanges,
  serverChanges,
  modeChanges,
  guardChanges,
  startCheckChanges,
  hookChanges,
  runChanges,
  editChanges,
  denyChanges,
  fileCommandChanges,
  memoryChanges,
  ...SETTINGS_COMPARISONS,
];

/** `root` is the project whose scripts tell what a newly allowed command rewrites. */
export function comparePowers(
  before: Powers,
  after: Powers,
  root = after.session?.root,
): PowerChange[] {
  return COMPARISONS.flatMap((compare) => compare(before, after, root));
}

/** The changes that let the agent do more, each in a few words, such as `Bash`. */
export function gainedPowers(before: Powers, after: Powers): string[] {
  const wider = comparePowers(before, after).filter((change) => change.wider);
  return [...new Set(wider.map(({ gain, text }) => gain ?? text))];
}

function toolChanges(before: Powers, after: Powers): PowerChange[] {
  if (after.all && !before.all) {
    return [{ subject: 'tools', text: 'gains every tool', wider: true, gain: 'every tool' }];
  }
  const changes = listChanges('tools', before.tools, after.tools, 'gains', 'loses');
  return changes.filter(({ item = '', wider }) => !holds(wider ? before : after, item));
}

/** MCP tools and optional ones can be held without showing in the list of tools. */
function denialChanges(before: Powers, after: Powers): PowerChange[] {
  const isMcp = (tool: string): boolean => tool.startsWith('mcp__');
  const holdsMcp = after.all || after.tools.some(isMcp);
  const mayHold = (tool: string): boolean => {
    if (isMcp(tool)) return holdsMcp && !after.denied.includes('mcp__*');
    return after.all && OPTIONAL_TOOLS.includes(tool);
  };
  return before.denied
    .filter((tool) => !after.denied.includes(tool) && !after.tools.includes(tool) && mayHold(tool))
    .map((item) => {
      const text = `is no longer denied ${item}`;
      return { subject: 'disallowedTools', item, text, wider: true, gain: item };
    });
}

function isolationChanges(before: Powers, after: Powers): PowerChange[] {
  if (!before.isIsolated || after.isIsolated) return [];
  const text = 'works in your checkout, and no longer in a worktree of its own';
  return [{ subject: 'isolation', text, wider: !onlyReads(after) }];
}

function onlyReads({ tools }: Powers): boolean {
  return tools.every((tool) => READING_TOOLS.includes(tool));
}

function serverChanges(before: Powers, after: Powers): PowerChange[] {
  const change = (server: unknown, wider: boolean): PowerChange => {
    const item = JSON.stringify(server);
    const text = `${wider ? 'gains' : 'loses'} the MCP server ${item}`;
    const [name = item] = serverNames({ mcpServers: [server] });
    return {
      subject: 'mcpServers',
      item,
      text,
      wider,
      gain: wider ? toolPrefixOf(name) : undefined,
    };
  };
  return [
    ...without(after.servers, before.servers).map((server) => change(server, true)),
    ...without(before.servers, after.servers).map((server) => change(server, false)),
  ];
}

function modeChanges(before: Powers, after: Powers): PowerChange[] {
  if (before.mode === after.mode) return [];
  const text = `permission mode: ${before.mode} → ${after.mode}`;
  const wider = isWiderMode(after.mode, before.mode);
  const gain = wider ? `the mode ${after.mode}` : undefined;
  return [{ subject: 'permissionMode', text, wider, gain }];
}

function hasGuard({ guard }: Powers): boolean {
  return guard.label !== 'none';
}

function guardChanges(before: Powers, after: Powers): PowerChange[] {
  const [was, is] = [before.guard, after.guard];
  if (was.label === is.label) return [];
  // Between two policies with one shell, the lists say all that changed.
  const keepsShell = was.policy !== undefined && was.policy.shell === is.policy?.shell;
  const leavesWork = was.policy?.shell === 'work' && is.policy !== undefined;
  const wider = hasGuard(before) && !keepsShell && !leavesWork && !onlyReads(after);
  return [{ subject: 'hook', text: `hook: ${was.label} → ${is.label}`, wider }];
}

function startCheckChanges(before: Powers, after: Powers): PowerChange[] {
  const [had, has] = [before.guard.hasStartCheck === true, after.guard.hasStartCheck === true];
  if (!hasGuard(before) || !hasGuard(after) || had === has) return [];
  const text = `${had ? 'starts even' : 'no longer starts'} where its guard would not run`;
  return [{ subject: 'startCheck', text, wider: had }];
}

/** A new hook is a new program that runs, and a lost PreToolUse hook may have been a limit. */
function hookChanges(before: Powers, after: Powers): PowerChange[] {
  const [earlier, later] = [before.hooks.map(essentials), after.hooks.map(essentials)];
  const changes: PowerChange[] = without(later, earlier).map((hook) => {
    const text = `gains a ${hook.event} hook: ${commandOf(hook) || JSON.stringify(hook.handler)}`;
    return { subject: 'hooks', text, wider: true, gain: 'its hooks' };
  });
  // A command of ours that was edited, and is now restored, was no limit of the user's.
  const lost = without(earlier, later).filter((hook) => !identifyCommand(commandOf(hook)));
  for (const event of new Set(lost.map((hook) => hook.event))) {
    const text = `a ${event} hook is removed or altered`;
    changes.push({ subject: 'hooks', text, wider: event === 'PreToolUse' });
  }
  return changes;
}

function essentials({ event, matcher, handler }: Hook): Hook {
  return { event, matcher, handler: withoutUserKeys(handler) };
}

function runChanges(before: Powers, after: Powers, root?: string): PowerChange[] {
  const runKeys = ({ guard }: Powers): string[] => guard.policy?.run.map(entryKey) ?? [];
  const changes = policyListChanges(before, after, runKeys, 'allows');
  for (const change of changes) {
    const { item = '', wider } = change;
    if (!wider) continue;
    const rewrites = findEntryRewrites(item, root);
    if (runKeys(before).includes(`${parseEntry(item).line} *`)) change.wider = false;
    else if (opensEverything(item)) change.text += ', which can run any program';
    else if (canChangeFiles(item)) change.text += ', which can change files anywhere';
    else if (rewrites.length > 0) change.text += `, which ${describeRewrites(rewrites, item)}`;
  }
  return changes;
}

function editChanges(before: Powers, after: Powers): PowerChange[] {
  const globs = ({ guard }: Powers): string[] => guard.policy?.edit ?? [];
  return policyListChanges(before, after, globs, 'allows edits to');
}

/** What a policy takes away counts the other way round: losing it is a gain. */
function denyChanges(before: Powers, after: Powers): PowerChange[] {
  const [was, is] = [before.guard.policy, after.guard.policy];
  if (!is) return [];
  const lists = [
    ['denies', was?.deny.map(entryKey), is.deny.map(entryKey)],
    ['denies edits to', was?.denyPaths, is.denyPaths],
  ] as const;
  return lists.flatMap(([verb, earlier = [], later]) =>
    listChanges('allow', later, earlier, `its guard no longer ${verb}`, `its guard ${verb}`),
  );
}

/** The same paths give more in a policy of format 3 than in an older one. */
function fileCommandChanges(before: Powers, after: Powers): PowerChange[] {
  const [was, is] = [before.guard.policy, after.guard.policy];
  // A first path, a first shell and `work` are each reported as gains of their own.
  if (!was || !is || was.edit.length === 0 || is.shell === 'work') return [];
  if (managesFiles(was) || !managesFiles(is) || !holds(before, 'Bash') || !holds(after, 'Bash'))
    return [];
  const text = 'its shell may now make, move, delete and format the files that it may edit';
  return [{ subject: 'allow', text, wider: true, gain: 'file commands' }];
}

/**
 * An agent without a guard could already do all that a list allows. Where the policy is gone,
 * `guardChanges` says so, and its entries are not reported as lost.
 */
function policyListChanges(
  before: Powers,
  after: Powers,
  list: (powers: Powers) => string[],
  verb: string,
): PowerChange[] {
  if (!after.guard.policy) return [];
  const gains = `its guard ${verb}`;
  const loses = `its guard no longer ${verb}`;
  const changes = listChanges('allow', list(before), list(after), gains, loses);
  return changes.map((change) => ({ ...change, wider: change.wider && hasGuard(before) }));
}

/** A policy that only catches up with the agent's `memory` field gives it nothing new. */
function memoryChanges(before: Powers, after: Powers): PowerChange[] {
  const scope = after.guard.policy?.memory;
  if (scope === undefined || scope === before.guard.policy?.memory) return [];
  const text = `its guard allows edits to its ${scope} memory`;
  return [{ subject: 'memory', text, wider: scope !== before.fields.memory }];
}

function listChanges(
  subject: string,
  before: string[],
  after: string[],
  gains: string,
  loses: string,
): PowerChange[] {
  const changes: PowerChange[] = [];
  for (const item of without(after, before)) {
    changes.push({ subject, item, text: `${gains} ${item}`, wider: true, gain: item });
  }
  for (const item of without(before, after)) {
    changes.push({ subject, item, text: `${loses} ${item}`, wider: false });
  }
  return changes;
}

function without<Item>(items: Item[], others: Item[]): Item[] {
  return items.filter((item) => !others.some((other) => isDeepStrictEqual(item, other)));
}
