import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../shared/digest.ts';
import { packagePath } from '../shared/paths.ts';
import { GUARD_FOLDER } from './files.ts';

let bundled: Record<string, string> | undefined;

let digests: Record<string, string> | undefined;

/** This release's guard program, by path from the target's folder. All guarded agents of a scope share one copy. */
export function guardFiles(): Record<string, string> {
  const folder = packagePath('dist/guard');
  bundled ??= Object.fromEntries(
    readdirSync(folder)
      .sort()
      .map((name) => [`${GUARD_FOLDER}/${name}`, readFileSync(join(folder, name), 'utf8')]),
  );
  return bundled;
}

export function guardDigests(): Record<string, string> {
  digests ??= Object.fromEntries(
    Object.entries(guardFiles()).map(([path, text]) => [path, digest(text)]),
  );
  return digests;
}
