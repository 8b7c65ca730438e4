import fs from 'node:fs';
import path from 'node:path';
import { trackedFiles } from '../git-files.ts';
import { foldersUpFrom, gitRoot, realPath } from '../project.ts';
import { quoted, refuse } from '../refusal.ts';
import type { Call } from '../types.ts';

/** These tools print their version before they load the project's configuration. */
const ASKS_VERSION =
  /^(?:npx (?:--no-install )?|(?:\.\/)?node_modules\/\.bin\/)(biome|eslint|jest|playwright|prettier|tsc|vite|vitest) (?:--version|(?<=tsc )-v)$/;

/** Whether the call asks for the version of a tool that a package manager put in node_modules. */
export function asksInstalledVersion({ words, folder }: Call): boolean {
  const isPlain = words.every((word) => word.exact && !word.text.includes(' '));
  const tool = ASKS_VERSION.exec(words.map((word) => word.text).join(' '))?.[1];
  if (!tool || !isPlain || folder === undefined) return false;
  const way =
    'Read its version from its manifest, as in: jq .version node_modules/<package>/package.json';
  const here = realPath(folder);
  if (!foldersUpFrom(here).some((at) => fs.existsSync(path.join(at, 'node_modules/.bin', tool)))) {
    refuse(`${quoted(tool)} is not installed here, and npx would download it`, way);
  }
  const root = gitRoot(here);
  const tracked = root && trackedFiles(root);
  if (!tracked || tracked.some((file) => /(^|\/)node_modules(\/|$)/i.test(file))) {
    refuse(
      `git may track node_modules here, so ${quoted(tool)} could be the project's own code`,
      way,
    );
  }
  return true;
}
