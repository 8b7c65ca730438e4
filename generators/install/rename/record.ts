// An agent's texts and record under another name. Nothing here reads the disk.

import { setField } from '../../agent/edit/fields.ts';
import { fieldsOf } from '../../agent/frontmatter.ts';
import { commandOf, hooksIn } from '../../claude/hooks.ts';
import type { AgentRecord } from '../../lock/lock.ts';
import { pointerFile, policyFile } from '../../wiring/files.ts';
import { identifyCommand } from '../../wiring/identify.ts';
import { hasStartCheck } from '../../wiring/start-check.ts';
import type { TargetKind } from '../../wiring/target.ts';
import { withGuard } from '../adopt/frontmatter.ts';

interface Renaming {
  from: string;
  to: string;
}

/** An agent's file under this name, which the guard's hook holds too. */
export function renameText(text: string, name: string, target: TargetKind): string {
  const renamed = setField(text, 'name', name);
  const { hooks, skills } = fieldsOf(text);
  const isWired = hooksIn(hooks).some(
    (hook) => identifyCommand(commandOf(hook))?.form === 'current',
  );
  return isWired ? withGuard(renamed, name, target, hasStartCheck(skills, target)) : renamed;
}

/** Takes and gives a path from the target's folder. Only some files are named after the agent. */
export function renamePath(file: string, { from, to }: Renaming): string {
  if (file === policyFile(from)) return policyFile(to);
  if (file === pointerFile(from)) return pointerFile(to);
  if (file === `hooks/${from}.cjs`) return `hooks/${to}.cjs`;
  const scripts = `hooks/${from}.scripts/`;
  return file.startsWith(scripts) ? `hooks/${to}.scripts/${file.slice(scripts.length)}` : file;
}

/** The text of that file. A pointer names a script that is renamed too. */
export function renameContent(file: string, text: string, { from, to }: Renaming): string {
  return file === pointerFile(from) ? text.replace(` ${from}.`, ` ${to}.`) : text;
}

/** `file` is where the agent's file will be, from the target's folder. */
export function renameRecord(
  record: AgentRecord,
  renaming: Renaming,
  file: string,
  target: TargetKind,
): AgentRecord {
  const { to: name } = renaming;
  const { adopted, overrides, hook, files } = record;
  const renamed = { ...record, text: renameText(record.text, name, target) };
  if (adopted) {
    renamed.template = name;
    renamed.adopted = { ...adopted, file, original: setField(adopted.original, 'name', name) };
  } else {
    renamed.overrides = { ...overrides, fields: { ...overrides?.fields, name } };
  }
  if (hook) renamed.hook = { ...hook, file: renamePath(hook.file, renaming) };
  if (files) {
    const entries = Object.entries(files).map(([path, text]) => [
      renamePath(path, renaming),
      renameContent(path, text, renaming),
    ]);
    renamed.files = Object.fromEntries(entries);
  }
  return renamed;
}
