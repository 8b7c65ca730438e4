import type { Fields } from '../../claude/frontmatter.ts';
import { EDIT_TOOLS } from '../../claude/tools.ts';
import {
  allowProblem,
  denyEntryProblem,
  denyGlobProblem,
  editGlobProblem,
  entryKey,
  entryText,
  exactEntry,
  type Policy,
  parsePolicy,
  policyText,
  presetOf,
  presetPolicy,
  type RunEntry,
  runEntryProblem,
  splitGlobs,
} from '../../guard/index.ts';
import type { AgentRecord } from '../../lock/lock.ts';
import { UsageError, UserError } from '../../shared/errors.ts';
import { inlineCommand, shellWord } from '../../shared/terminal/command-line.ts';
import { distinctBy } from '../../shared/values.ts';
import { EDIT_LIST, HOOK_KIND_TABLE, type HookKind, hookKindOf } from '../../wiring/hook-kinds.ts';
import { hookRowOf } from '../schema.ts';
import {
  allowsAnyTool,
  type HookRequest,
  keepsTemplateHook,
  linesOf,
  memoryOf,
} from './hook-kind.ts';

type Lists = Pick<Policy, 'run' | 'deny' | 'edit' | 'denyPaths'>;

/** The policy for a guarded agent: the kind's preset, the template's lists, then the flags'. */
export function buildPolicy(kind: HookKind, request: HookRequest): Policy {
  const { fields, overrides } = request;
  const { allowCommands = [], allowPaths = [], denyCommands = [], denyPaths = [] } = overrides;
  const inherited = inheritedLists(kind, request);
  const run = [...inherited.run, ...allowCommands].map((entry) => asMeant(entry, request));
  const policy: Policy = {
    ...presetPolicy(HOOK_KIND_TABLE[kind].preset ?? 'read-only'),
    run: distinctBy(run, entryKey),
    deny: distinctBy([...inherited.deny, ...denyCommands], entryKey),
    edit: [...new Set([...inherited.edit, ...allowPaths])],
    denyPaths: [...new Set([...inherited.denyPaths, ...denyPaths])],
    memory: memoryOf(fields),
  };
  if (policy.edit.length === 0 && editsWholeProject(kind, request)) policy.edit = ['**'];
  for (const entry of policy.run) refuseEntry(entryText(entry), runEntryProblem(entry));
  for (const glob of policy.edit) refuseEntry(glob, editGlobProblem(glob));
  for (const entry of policy.deny) refuseEntry(entryText(entry), denyEntryProblem(entry), 'deny');
  for (const glob of policy.denyPaths) refuseEntry(glob, denyGlobProblem(glob), 'deny');
  refuseEmptyList(kind, policy, request);
  return policy;
}

function inheritedLists(kind: HookKind, request: HookRequest): Lists {
  const lists = templateLists(request);
  if (keepsTemplateHook(kind, request)) return lists;
  const { needs, keeps } = HOOK_KIND_TABLE[kind];
  const kept = (needs ?? keeps)?.key;
  return {
    ...lists,
    run: kept === 'run' ? lists.run : [],
    edit: kept === 'edit' ? lists.edit : [],
  };
}

/** `hook.allow` belongs to the template's kind, and holds no patterns. */
function templateLists({ spec }: HookRequest): Lists {
  const preset = hookRowOf(spec)?.preset ?? 'read-only';
  const allow = linesOf(spec.allow);
  for (const entry of allow) refuseEntry(entry, allowProblem(preset, entry));
  const { run, edit } = presetPolicy(preset, allow);
  return {
    run: [...run, ...linesOf(spec.run)],
    deny: linesOf(spec.deny),
    ...splitGlobs([...edit, ...linesOf(spec.edit)]),
  };
}

/** A command that was saved before there were patterns keeps its final `*` as the shell's glob. */
function asMeant(entry: RunEntry, { overrides }: HookRequest): RunEntry {
  const isExact = typeof entry === 'string' && overrides.exactCommands?.includes(entry.trim());
  return isExact ? exactEntry(entry) : entry;
}

/** With an editing tool and no paths, it may edit all: under `work`, or if no guard is named. */
function editsWholeProject(kind: HookKind, { fields, spec, overrides }: HookRequest): boolean {
  if (!allowsAnyTool(fields, EDIT_TOOLS)) return false;
  if (kind === 'work') return true;
  const row = hookRowOf(spec);
  const namesNoGuard = row === undefined || row.installs === 'nothing';
  const globs = splitGlobs(linesOf(spec.edit));
  const onlyExcludes = globs.edit.length === 0 && globs.denyPaths.length > 0;
  return namesNoGuard && !overrides.hook && (spec.edit === undefined || onlyExcludes);
}

function refuseEntry(entry: string, problem: string | undefined, verb: string = 'allow'): void {
  if (!problem) return;
  throw new UserError(
    `The guard cannot ${verb} "${entry}": ${problem.replace(/\.?$/, '.')}`,
    'Change that answer or flag, then try again.',
  );
}

/**
 * A template's list of commands may be empty, as where a project has no tests. Its paths may not.
 */
function refuseEmptyList(kind: HookKind, policy: Policy, request: HookRequest): void {
  const { needs } = HOOK_KIND_TABLE[kind];
  if (!needs || policy[needs.key].length > 0) return;
  if (!keepsTemplateHook(kind, request)) {
    throw new UsageError(
      `--hook ${kind} needs to know what to let through.`,
      `Add it, as in ${needs.flag} '${needs.example}'.`,
    );
  }
  if (needs === EDIT_LIST) {
    throw new UserError(`${request.place}: the hook allows no path.`, 'List globs under "edit".');
  }
}

/** Undefined for a text that the guard would not accept. */
export function policyIn(text: string | undefined): Policy | undefined {
  return parsePolicy(text ?? '').policy;
}

/** The policy as it was generated, if the guard checks this agent. */
export function policyOf({ hook, files }: AgentRecord): Policy | undefined {
  if (!hook || hookKindOf(hook).installs !== 'policy') return undefined;
  return policyIn(files?.[hook.file]);
}

/** The record with the user's edit to its policy accepted, if `text` is a policy that differs. */
export function withEditedPolicy(record: AgentRecord, text: string | undefined): AgentRecord {
  const { hook, files } = record;
  const [generated, edited] = [policyOf(record), policyIn(text)];
  if (!hook || !generated || !edited || policyText(edited) === policyText(generated)) return record;
  const accepted = { ...files, [hook.file]: policyText(edited) };
  return { ...record, files: accepted, uneditedPolicy: policyText(generated) };
}

/** The text of the policy with the user's accepted edit, if there is one. */
export function acceptedPolicy({ hook, files, uneditedPolicy }: AgentRecord): string | undefined {
  return hook && uneditedPolicy && files?.[hook.file];
}

/** A kind, or for a policy with several parts their kinds joined, as in `commands+paths`. */
export function hookLabel(record: AgentRecord, policy = policyOf(record)): string {
  return policy ? presetOf(policy) : (record.hook?.kind ?? 'none');
}

/** What to tell the user of an agent that holds an editing tool and may write nowhere. */
export function editNotice(
  name: string,
  fields: Fields,
  policy: Policy | undefined,
): string | undefined {
  const tools = EDIT_TOOLS.filter((tool) => allowsAnyTool(fields, [tool]));
  if (!policy || policy.edit.length > 0 || tools.length === 0) return undefined;
  const where = policy.memory ? 'only in its memory folder' : 'nowhere';
  return (
    `It has ${tools.join(' and ')}, but its guard lets it write ${where}. ` +
    `To let it edit: ${inlineCommand(`update ${shellWord(name)} ${EDIT_LIST.flag} GLOB`)}`
  );
}
