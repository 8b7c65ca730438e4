// Taking our entries out of a settings file also takes out the lists and maps that this leaves
// empty, and the file if nothing else is in it. Where those were the user's, the lock remembers.

import { basename } from 'node:path';
import { diffChars } from 'diff';
import { settingsFiles } from '../claude/settings.ts';
import type { Lock, Splice } from '../lock/lock.ts';
import type { FileChange, Plan } from '../shared/plan/plan.ts';
import { digest } from '../shared/values.ts';
import { ownCommandsIn, withoutHandlers } from '../wiring/settings-edit.ts';
import type { Target } from '../wiring/target.ts';

/** Amends the changes to the settings files, and gives what the lock must hold after them. */
export function keepSettingsLayout(
  target: Target,
  changes: Plan,
  remembered: Lock['settings'],
): { changes: Plan; remembered: Lock['settings'] } {
  const { shared, local } = settingsFiles(target.folder);
  const layouts = { ...remembered };
  const amended = changes.map((change): FileChange => {
    const { path, before, after } = change;
    if (before === undefined || before === after || ![shared, local].includes(path)) return change;
    const [had, has] = [before, after].map((text) => ownCommandsIn(text).length > 0);
    if (had === has) return change;
    const name = basename(path);
    const bare = withoutHandlers({ file: path, text: had ? before : (after ?? '') }, () => true);
    const layout = layouts[name];
    delete layouts[name];
    if (had && layout) {
      const isAsFound = layout.digest === digest(bare);
      return { ...change, after: isAsFound ? applySplices(bare, layout.splices) : bare };
    }
    // The local file is private, so not even a digest of its content is kept.
    const isKept = bare.trim() === '{}' || (bare !== before && path === shared);
    if (has && isKept) layouts[name] = { digest: digest(bare), splices: findSplices(bare, before) };
    return change;
  });
  return { changes: amended, remembered: Object.keys(layouts).length > 0 ? layouts : undefined };
}

/** The texts differ only in brackets, white space and the names of hook events. */
function findSplices(from: string, to: string): Splice[] {
  const splices: Splice[] = [];
  let offset = 0;
  for (const { added, removed, value } of diffChars(from, to)) {
    if (added) splices.push([offset, 0, value]);
    if (removed) splices.push([offset, value.length, '']);
    if (!added) offset += value.length;
  }
  return splices;
}

function applySplices(text: string, splices: Splice[]): string {
  return splices.reduceRight(
    (result, [offset, length, added]) =>
      result.slice(0, offset) + added + result.slice(offset + length),
    text,
  );
}
