import fs from 'node:fs';
import path from 'node:path';
import { foldersUpFrom } from '../project.ts';

/** The text of these files, in the nearest folder that has any of them. */
export function readConfigs(start: string, names: string[]): string {
  for (const folder of foldersUpFrom(start)) {
    const files = names
      .map((name) => path.resolve(folder, name))
      .filter((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
    if (files.length > 0) return files.map((file) => fs.readFileSync(file, 'utf8')).join('\n');
  }
  return '';
}
