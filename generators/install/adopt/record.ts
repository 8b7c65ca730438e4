import { posix } from 'node:path';
import { fieldsOf } from '../../agent/frontmatter.ts';
import { buildPolicy, policyIn } from '../../catalog/render/policy.ts';
import { CONFIG_FOLDER } from '../../claude/folders.ts';
import type { Fields } from '../../claude/frontmatter.ts';
import { EDIT_TOOLS, GUARDED_TOOLS, holdsAny, SHELL_TOOLS, toolList } from '../../claude/tools.ts';
import { entryText, managesFiles, needsFormat3, policyText } from '../../guard/index.ts';
import { ADOPTED, type Adoption, type AgentRecord, type Overrides } from '../../lock/lock.ts';
import { UserError } from '../../shared/errors.ts';
import { policyFile } from '../../wiring/files.ts';
import { EDIT_LIST, HOOK_KIND_TABLE, RUN_LIST } from '../../wiring/hook-kinds.ts';
import { packageIn } from '../../wiring/packages.ts';
import type { TargetKind } from '../../wiring/target.ts';
import { needsGuard, proposedTools, typedTools } from './allowlist.ts';
import { withGuard, withTools } from './frontmatter.ts';
import { misspeltList, type Rules, rulesIn } from './intent.ts';

/** All that decides what an adopted agent will be. Its own frontmatter serves as its template. */
export interface AdoptRequest {
  name: string;
  adopted: Adoption;
  overrides: Overrides;
}

export function adoptedRecord(request: AdoptRequest, target: TargetKind): AgentRecord {
  const { name, adopted, overrides } = request;
  let text = withTools(adopted.original, toolsFor(request));
  const fields = fieldsOf(text);

  const record: AgentRecord = { template: name, source: ADOPTED, answers: {}, adopted, text };
  if (Object.values(overrides).some((value) => value !== undefined)) record.overrides = overrides;
  if (!needsGuard(fields)) return record;

  const own = policyIn(adopted.policy);
  const shell =
    own?.shell ?? (adopted.works && holdsAny(fields, SHELL_TOOLS) ? 'work' : 'read-only');
  const kind = overrides.hook ?? shell;
  const { run, edit } = proposedLists(request, fields);
  const excluded = own?.denyPaths.map((glob) => `!${glob}`) ?? [];
  const spec = { kind: shell, run, deny: own?.deny.map(entryText), edit: [...edit, ...excluded] };
  const policy = buildPolicy(kind, { name, fields, spec, overrides, hookFiles: [], place: name });
  if (own) policy.memory = own.memory;
  // Format 3 would give its shell the file commands, for which nobody has asked.
  if (own && managesFiles(policy) && !needsFormat3(policy)) policy.version = own.version;
  const file = policyFile(name);
  text = withGuard(text, name, target, overrides.startCheck !== false);
  return {
    ...record,
    text,
    hook: { kind, file, examples: { allow: [], deny: [] } },
    files: { [file]: policyText(policy) },
  };
}

/**
 * The rules in the file's own lists and in `--tools`. A policy that it has already outranks them.
 */
export function readToolRules({ adopted, overrides }: AdoptRequest): Rules {
  const own = policyIn(adopted.policy);
  if (own) return { run: own.run.map(entryText), edit: own.edit, limitsEdits: true, unusable: [] };
  const fields = fieldsOf(adopted.original);
  const entries = [
    ...toolList(fields.tools),
    ...misspeltList(fields, 'tools'),
    ...toolList(overrides.fields?.tools),
  ];
  return rulesIn(entries, packageIn(posix.join(CONFIG_FOLDER, adopted.file)));
}

function toolsFor({ adopted, overrides }: AdoptRequest): string[] {
  const fields = fieldsOf(adopted.original);
  const typed = overrides.fields?.tools;
  if (typed !== undefined) return typedTools(fields, typed);
  const hasJobToEdit = !adopted.readsOnly && overrides.hook === undefined;
  const isToldToEdit =
    overrides.hook === EDIT_LIST.kind ||
    overrides.hook === 'work' ||
    overrides.allowPaths !== undefined;
  const editors = hasJobToEdit || isToldToEdit ? EDIT_TOOLS : [];
  // A preset that was named and does not edit has no use for an editing tool.
  const mayEdit = isToldToEdit || overrides.hook === undefined;
  const needs = (adopted.needs ?? []).filter((tool) => mayEdit || !EDIT_TOOLS.includes(tool));
  return proposedTools(fields, editors, needs);
}

/** `--hook` keeps only the list that its preset is for, and assumes nothing. */
function proposedLists(request: AdoptRequest, fields: Fields): { run: string[]; edit: string[] } {
  const { hook, allowPaths } = request.overrides;
  const rules = readToolRules(request);
  const run = holdsAny(fields, SHELL_TOOLS) ? rules.run : [];
  const edit = holdsAny(fields, EDIT_TOOLS) ? rules.edit : [];
  const works = request.adopted.works && (hook ?? 'work') === 'work';
  if (hook && !works) {
    const { needs, keeps = needs } = HOOK_KIND_TABLE[hook];
    return { run: keeps === RUN_LIST ? run : [], edit: keeps === EDIT_LIST ? edit : [] };
  }
  // The editing tools that `memory` adds are for the memory alone.
  const listsEditor = holdsAny({ ...fields, memory: undefined }, EDIT_TOOLS);
  const editsAnywhere = (listsEditor || works) && !rules.limitsEdits && !allowPaths;
  return { run, edit: editsAnywhere ? ['**'] : edit };
}

/** `typed` holds the flags of this run. A saved list may outlast its tool. */
export function refuseListsWithoutTools({ text, hook }: AgentRecord, typed: Overrides): void {
  // The shell of `work` writes files too.
  const writers = hook?.kind === 'work' ? GUARDED_TOOLS : EDIT_TOOLS;
  const lists = [
    { list: RUN_LIST, tools: SHELL_TOOLS, what: 'shell' },
    { list: EDIT_LIST, tools: writers, what: 'editing tool' },
  ];
  for (const { list, tools, what } of lists) {
    if (!typed[list.override] || holdsAny(fieldsOf(text), tools)) continue;
    throw new UserError(
      `${list.flag} would do nothing, since the agent has no ${what}.`,
      `Drop ${list.flag}. Or add ${tools[0]} to the tools in its file, and run \`adopt\` again.`,
    );
  }
}
