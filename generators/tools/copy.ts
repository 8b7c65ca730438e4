import { join, relative } from 'node:path';
import fs from 'fs-extra';
import { readText } from '../shared/read.ts';
import type { Format } from './adapter.ts';
import { readOwnHook } from './hook-file.ts';
import { exportedFile, recordFile } from './record.ts';

/** Copies these agents' export as it is on disk, without the user's own hooks, plugins or servers. */
export function copyExport(root: string, format: Format, names: string[], project: string): void {
  const { folder, plugin, hook } = format;
  const files = [
    recordFile(root, format),
    ...names.map((name) => exportedFile(root, format, name)),
  ];
  if (plugin) files.push(join(root, folder, plugin.file));
  for (const file of files.filter((each) => fs.existsSync(each))) {
    fs.copySync(file, join(project, relative(root, file)), { dereference: true });
  }
  if (!hook) return;
  const file = join(root, folder, hook.file);
  const entry = readOwnHook(file, readText(file));
  if (entry)
    fs.outputJsonSync(join(project, folder, hook.file), { hooks: { PreToolUse: [entry] } });
}
