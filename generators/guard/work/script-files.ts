// Shell scripts that a command runs from a file: on disk, or written by one of its earlier steps.

import path from 'node:path';
import type { Context } from '../context.ts';
import { INSTALLED } from '../paths/disk.ts';
import { isTemporary } from '../paths/temporary.ts';
import { nativePath, pathBelow, realPath } from '../project.ts';
import { exactArg, unknownArg } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { fileContents, type WrittenFiles } from './outputs.ts';
import { baseName, isOneOf } from './tables.ts';
import type { Change, Run, Started } from './types.ts';
import { possibleValues } from './values.ts';

/** A tool wrote these, and they only start it. */
const GENERATED_SCRIPTS = 'gradlew|mvnw|configure|activate';

/**
 * The script that the call's program is, if it is the project's or the agent's own. With `isScript`,
 * a shell is told to run it, whatever its first line says.
 */
export function findScriptFile(
  { words, folder }: Run,
  isScript: boolean,
  written: WrittenFiles,
  context: Context,
): Started[] {
  const [program] = words;
  if (program?.contents) return [{ code: program.contents }];
  if (!program?.exact || folder === undefined) return [];
  const isPath = isScript || program.text.includes('/');
  if (!isPath || isOneOf(baseName(program), GENERATED_SCRIPTS)) return [];
  const file = realPath(path.resolve(folder, nativePath(program.text)));
  const inProject = pathBelow(context.project.root, file);
  const isOwn = inProject === undefined ? isTemporary(file, context) : !INSTALLED.test(inProject);
  if (!isOwn) return [];

  const code = fileContents(program, folder, written);
  const text = code.script ?? possibleValues(code)?.join('\n') ?? '';
  if (!isScript && !isShellScript(program.text, text)) return [];
  return [code.downloaded ? { code } : { code: exactArg(text), args: words, name: program.text }];
}

function isShellScript(file: string, text: string): boolean {
  return text.startsWith('#!') ? /^.*\b(ba|z|da|k)?sh\b/.test(text) : file.endsWith('.sh');
}

/** Notes what curl, wget or tee writes, since a later step may run it. */
export function rememberChanges(run: Run, changes: Change[], written: WrittenFiles): void {
  const name = baseName(run.words[0]);
  if (!isOneOf(name, 'curl|wget|tee')) return;
  const contents = name === 'tee' ? run.stdin : unknownArg(name, { downloaded: true });
  for (const { target, sources } of changes) {
    const byName = sources?.map(({ text }) => exactArg(target.text + path.posix.basename(text)));
    for (const file of byName ?? [target]) rememberFile(file, run.folder, contents, written);
  }
}

export function rememberFile(
  file: Arg,
  folder: string | undefined,
  contents: Arg | undefined,
  written: WrittenFiles,
): void {
  if (!file.exact || folder === undefined || !contents) return;
  written.set(path.resolve(folder, nativePath(file.text)), contents);
}
