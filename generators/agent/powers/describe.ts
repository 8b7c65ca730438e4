import { RAISED_MODES } from '../../claude/fields.ts';
import { serverPartOf } from '../../claude/mcp.ts';
import { EDIT_TOOLS, SHELL_TOOLS, toolsNamedIn } from '../../claude/tools.ts';
import {
  canChangeFiles,
  entryText,
  managesFiles,
  type Policy,
  type RunEntry,
} from '../../guard/index.ts';
import type { Rewrite } from '../../repo/rewrites.ts';
import { count, listed } from '../../shared/terminal/text.ts';
import { describeSettings } from './describe-settings.ts';
import {
  findEntryRewrites,
  findWaysOut,
  heldAmong,
  holds,
  matchesEveryFile,
  openingEntries,
  type Powers,
  unjudgedAmong,
} from './powers.ts';

const WORK_COMMANDS =
  'any command, except those that lose work, change history or reach beyond the checkout';
const WORK_LIMIT =
  "stops accidents, and does not contain code that the agent runs; for that, turn on Claude Code's sandbox with /sandbox";
const WITHHELD_FILES = 'secrets, instructions to agents or configuration that runs by itself';

/** One fact about an agent, in the user's terms. */
export interface PowerRow {
  label: string;
  text: string;
  /** It tells of a power that nothing limits. */
  isUnrestricted?: boolean;
}

/** An agent's powers in words. Each summary, table and prompt picks from these. */
interface PowersText {
  /** Short enough for a table's cell, as is `guard`. */
  tools: string;
  guard: string;
  runs: PowerRow;
  edits: PowerRow;
  /** What it has beside its tools, shell and edits. */
  others: PowerRow[];
  /** What its guard does not do, where users may expect that it does. */
  limits: PowerRow[];
  /** Those of `others` that tell what the settings change. */
  settings: PowerRow[];
  /** The whole of it, a fact to a row. */
  rows: PowerRow[];
}

export function describePowers(powers: Powers): PowersText {
  const runs = addWaysOut(runsRow(powers), powers);
  const edits = addWaysOut(addRewrites(addPatterns(editsRow(powers), powers), powers), powers);
  const settings = describeSettings(powers).map((text) => ({ label: 'here', text }));
  const skills =
    powers.skills.length > 0 ? [{ label: 'skill', text: powers.skills.join(', ') }] : [];
  const others = [...skills, ...unjudgedRows(powers), ...settings];
  const limits = limitRows(powers);
  const tools = toolsText(powers);
  const inFull = tools.startsWith('all') ? 'every tool, since there is no allowlist' : tools;
  return {
    tools,
    guard: guardText(powers),
    runs,
    edits,
    others,
    limits,
    settings,
    rows: [
      { label: 'model', text: powers.model },
      { label: 'tools', text: inFull + shellRemark(powers) },
      ...others,
      runs,
      edits,
      ...limits,
    ],
  };
}

/** What a list of its tools does not tell, in clauses that follow its name. */
export function describeRemarks(powers: Powers): string[] {
  return [...unjudgedRows(powers).map(({ text }) => text), ...describeSettings(powers)];
}

export function guardText({ guard: { label, policy } }: Powers): string {
  return openingEntries(policy).length > 0 ? `${label} (any program)` : label;
}

export function toolsText(powers: Powers): string {
  const { all, denied, overrides, inheritedServers, refused } = powers;
  const tools = toolNames(powers);
  if (refused) return 'none: it cannot start';
  if (!all) return tools.join(', ') || 'none';
  const isWhole = denied.length === 0 && !overrides.some(({ subject }) => subject === 'tools');
  if (isWhole) return ['all', ...inheritedServers].join(', ');
  const unknown = inheritedServers.length === 0 && holds(powers, 'mcp__any') ? ['MCP tools'] : [];
  return [...tools, ...inheritedServers, ...unknown].join(', ');
}

/** A whole MCP server stands for its tools, which would fill the screen. */
function toolNames({ toolsHere, denied }: Powers): string[] {
  const isPartOf = (server: string, tool: string): boolean => tool.startsWith(`${server}__`);
  const names = toolsHere.filter((tool) => !toolsHere.some((server) => isPartOf(server, tool)));
  return names.map((name) => {
    const { length } = denied.filter((tool) => isPartOf(name, tool));
    return length > 0 ? `${name} (less ${count(length, 'tool')})` : name;
  });
}

/** Explains a listed tool that the agent does not get here. */
function shellRemark({ fields, tools, toolsHere, denied }: Powers): string {
  const named = toolsNamedIn(fields.tools).filter((tool) => !denied.includes(tool));
  if (!named.includes('Bash') || !tools.includes('Bash')) return '';
  if (!toolsHere.includes('Bash')) return ' (no shell here: Bash needs Git Bash)';
  const isDropped = (tool: string): boolean => named.includes(tool) && !toolsHere.includes(tool);
  return ['Grep', 'Glob'].some(isDropped) ? ' (Bash does the work of Grep and Glob)' : '';
}

function unjudgedRows(powers: Powers): PowerRow[] {
  const { toolsHere, absentTools, inheritedServers, observer, mode } = powers;
  const rows: PowerRow[] = [];
  const servers = (tools: string[], remark = ''): string[] =>
    unjudgedAmong(powers, tools).map((tool) => `mcp__${serverPartOf(tool)}${remark}`);
  const unjudged = new Set([
    ...servers(toolsHere.filter((tool) => tool.startsWith('mcp__'))),
    ...servers(inheritedServers, ' (inherited)'),
    ...servers(absentTools, ' (where defined)'),
  ]);
  if (unjudged.size > 0) {
    const text = `no guard checks its calls to ${listed([...unjudged])}`;
    rows.push({ label: 'MCP', text, isUnrestricted: true });
  }
  if (observer) {
    const when = observer.turnedOnBy ? '' : ', wherever observers are turned on';
    const text = `starts ${observer.name} as its observer, with tools of its own${when}`;
    rows.push({ label: 'also', text, isUnrestricted: true });
  }
  if (RAISED_MODES.includes(mode)) {
    const text = `skips prompts for your approval, with ${mode}`;
    rows.push({ label: 'mode', text, isUnrestricted: true });
  }
  return rows;
}

function runsRow(powers: Powers): PowerRow {
  const label = 'runs';
  if (heldAmong(powers, SHELL_TOOLS).length === 0) return { label, text: 'nothing' };
  const { policy } = powers.guard;
  if (!policy) return rowWithoutPolicy(label, powers, 'anything: its shell is unrestricted');

  const never = policy.deny.length > 0 ? `; never ${entriesText(policy.deny, 'or')}` : '';
  if (policy.shell === 'work') {
    const also = policy.run.length > 0 ? `; also ${entriesText(policy.run)}` : '';
    return { label, text: WORK_COMMANDS + also + never };
  }
  const open = openingEntries(policy);
  if (open.length > 0) {
    const text = `anything: ${entriesText(open)} can start any command${never}`;
    return { label, text, isUnrestricted: true };
  }
  const reading = policy.shell === 'sql' ? 'SQL queries that read' : 'commands that read';
  const files = managesFiles(policy) ? '; also mkdir, mv, cp, rm and formatters on its files' : '';
  return { label, text: `only ${listed([...policy.run.map(inCode), reading])}${files}${never}` };
}

function editsRow(powers: Powers): PowerRow {
  const label = 'edits';
  const { policy } = powers.guard;
  const hasShell = heldAmong(powers, SHELL_TOOLS).length > 0;
  const doesWork = hasShell && policy?.shell === 'work';
  const editsInShell = doesWork || (hasShell && policy !== undefined && managesFiles(policy));
  if (heldAmong(powers, EDIT_TOOLS).length === 0 && !editsInShell)
    return { label, text: 'nothing' };
  if (!policy) return rowWithoutPolicy(label, powers, 'anything: its edits are unrestricted');

  const isWholeProject = policy.edit.some(matchesEveryFile);
  const places = isWholeProject ? ['any file in the project'] : [...policy.edit];
  if (doesWork) places.push('temporary files');
  if (policy.memory) places.push('its own memory');
  if (places.length === 0) return { label, text: 'nothing' };
  const never = policy.denyPaths.length > 0 ? `; never ${listed(policy.denyPaths, 'or')}` : '';
  if (!isWholeProject) return { label, text: `only ${listed(places)}${never}` };
  const text = `${listed(places)}, but not ${WITHHELD_FILES}${namedFilesText(policy)}${never}`;
  return { label, text, isUnrestricted: true };
}

/** The globs beside `**`, which may open what that leaves closed. */
function namedFilesText({ edit }: Policy): string {
  const named = edit.filter((glob) => !matchesEveryFile(glob));
  return named.length > 0 ? `; also ${listed(named)}` : '';
}

/** A pattern such as `rm *` reaches beyond the policy's paths. */
function addPatterns(row: PowerRow, powers: Powers): PowerRow {
  const { policy } = powers.guard;
  if (!policy || heldAmong(powers, SHELL_TOOLS).length === 0) return row;
  // Under `work`, what such a pattern starts is judged like any other command.
  const open = policy.shell === 'work' ? [] : openingEntries(policy);
  const patterns = policy.run.filter(
    (entry) => canChangeFiles(entry) || open.includes(entryText(entry)),
  );
  if (patterns.length === 0) return row;
  const reach = `${entriesText(patterns)} can change files anywhere, in the project or outside it`;
  const ownPaths = row.text.replace(/^only /, '');
  const text =
    row.text === 'nothing' ? `through its commands: ${reach}` : `${ownPaths}; also, ${reach}`;
  return { ...row, text, isUnrestricted: true };
}

function limitRows(powers: Powers): PowerRow[] {
  const doesWork =
    powers.guard.policy?.shell === 'work' && heldAmong(powers, SHELL_TOOLS).length > 0;
  return doesWork ? [{ label: 'guard', text: WORK_LIMIT }] : [];
}

function inCode(entry: RunEntry): string {
  return `\`${entryText(entry)}\``;
}

function entriesText(entries: RunEntry[], conjunction?: 'or'): string {
  return listed(entries.map(inCode), conjunction);
}

function addWaysOut(row: PowerRow, powers: Powers): PowerRow {
  const tools = findWaysOut(powers);
  if (row.isUnrestricted || tools.length === 0) return row;
  const text = `${row.text}, but no guard checks what it starts through ${listed(tools)}`;
  return { ...row, text, isUnrestricted: true };
}

/** An allowed command can change files too, whatever the editing tools may do. */
function addRewrites(row: PowerRow, powers: Powers): PowerRow {
  if (row.isUnrestricted || heldAmong(powers, SHELL_TOOLS).length === 0) return row;
  const rewritten = (powers.guard.policy?.run ?? []).flatMap((entry) => {
    const rewrites = findEntryRewrites(entry, powers.session?.root);
    if (rewrites.length === 0) return [];
    return [`\`${entryText(entry)}\` ${describeRewrites(rewrites, entryText(entry))}`];
  });
  if (rewritten.length === 0) return row;
  const own = row.text === 'nothing' ? 'through its commands:' : `${row.text}; also,`;
  return { ...row, text: `${own} ${rewritten.join('; ')}` };
}

/** As in "rewrites snapshots with `jest -u`". */
export function describeRewrites(rewrites: Rewrite[], command: string): string {
  const files = new Set(rewrites.map((rewrite) => rewrite.files));
  const steps = new Set(rewrites.filter(({ step }) => step !== command).map(({ step }) => step));
  const shown = [...steps].map((step) => `\`${step}\``);
  return `rewrites ${listed([...files])}${steps.size > 0 ? ` with ${listed(shown)}` : ''}`;
}

function rowWithoutPolicy(label: string, { guard, hooks }: Powers, unguarded: string): PowerRow {
  if (guard.label === 'broken') {
    return { label, text: 'perhaps anything: its guard is broken', isUnrestricted: true };
  }
  if (guard.script) return { label, text: `whatever the script ${guard.script} allows` };
  if (hooks.some(({ event }) => event === 'PreToolUse')) {
    return { label, text: 'whatever its own hooks allow' };
  }
  return { label, text: unguarded, isUnrestricted: true };
}
