// The files that an agent's record lists beside its own: its policy, scripts and skills.

import { join } from 'node:path';
import { normalized, readContent, readText } from '../shared/read.ts';
import type { Target } from '../wiring/target.ts';
import type { Installed } from './installed.ts';
import { renameContent, renamePath, renameText } from './rename/record.ts';

/**
 * What the user has in that file, without BOM and CRLF. After a rename it may still lie under the
 * old name.
 */
export function readOwnFile(
  { name, target, former }: { name: string; target: Target; former?: { name: string } },
  file: string,
): string | undefined {
  const read = (path: string): string | undefined => readContent(join(target.folder, path));
  const renaming = { from: former?.name ?? name, to: name };
  const oldFile = renamePath(file, { from: name, to: renaming.from });
  const text = read(file) ?? read(oldFile);
  return text && renameContent(oldFile, normalized(text), renaming);
}

/** The agent's own file as it was saved. After a rename by hand, its hook gets the new name too. */
export function readAgentFile({ name, file, target, former }: Installed): string | undefined {
  const text = readText(file);
  return text && former ? renameText(text, name, target.kind) : text;
}
