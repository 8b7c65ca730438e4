import { join } from 'node:path';
import type { FileChange, Plan } from '../shared/plan/plan.ts';
import { normalized, readText } from '../shared/read.ts';
import { detectNewline } from './json-edit.ts';
import type { Target } from './target.ts';

const LOCAL_SETTINGS = 'settings.local.json';
const IGNORE_LINES = ['# Added by create-subagent: each clone has its own.', `/${LOCAL_SETTINGS}`];
/** A .gitignore that we create ignores itself, so that it outlasts a change of branch too. */
const OWN_IGNORE_FILE = [...IGNORE_LINES, '/.gitignore'];

const ATTRIBUTE_LINES = [
  "# Added by create-subagent: a template's scripts keep LF.",
  '/hooks/*.scripts/* text eol=lf',
];
/** As release 0.2.0 wrote them, for every project. */
const OLD_ATTRIBUTE_LINES = [
  '# Added by create-subagent: folded in pull requests, and scripts keep LF.',
  '/subagents.lock.yaml linguist-generated=true',
  '/hooks/subagent-guard/** linguist-generated=true',
  '/skills/subagent-guard/** linguist-generated=true',
  '/hooks/subagent-guard/hook.sh text eol=lf',
  '/hooks/*.scripts/* text eol=lf',
];

export function ignoreLocalSettings(folder: string): FileChange {
  const path = join(folder, '.gitignore');
  const before = readText(path);
  if (before === undefined) return { path, before, after: withLines('', OWN_IGNORE_FILE) };
  const lines = linesOf(before);
  const isIgnored = lines.includes(LOCAL_SETTINGS) || lines.includes(`/${LOCAL_SETTINGS}`);
  return { path, before, after: isIgnored ? before : withLines(before, IGNORE_LINES) };
}

export function stopIgnoringLocalSettings(folder: string): Plan {
  return planRemoval(join(folder, '.gitignore'), [OWN_IGNORE_FILE, IGNORE_LINES]);
}

/** A shell script fails with CRLF, so git is told to keep LF wherever a template brought scripts. */
export function planAttributes(target: Target, hasScripts: boolean): Plan {
  if (target.kind !== 'project') return [];
  const path = join(target.folder, '.gitattributes');
  if (!hasScripts) return planRemoval(path, [ATTRIBUTE_LINES, OLD_ATTRIBUTE_LINES]);
  const before = readText(path);
  // While the block's first line is there, the user may have changed the other.
  if (linesOf(before ?? '').some((line) => line === ATTRIBUTE_LINES[0])) return [];
  const [removal] = planRemoval(path, [OLD_ATTRIBUTE_LINES]);
  const kept = removal ? removal.after : before;
  return [{ path, before, after: withLines(kept ?? '', ATTRIBUTE_LINES) }];
}

/** Takes out the first of these blocks that is there, and the file if it held nothing else. */
function planRemoval(path: string, blocks: string[][]): Plan {
  const before = readText(path);
  if (before === undefined) return [];
  const newline = detectNewline(before);
  const texts = blocks.flatMap((lines) => [joined(lines, newline), newline + lines.join(newline)]);
  const block = texts.find((text) => before.includes(text));
  if (block === undefined) return [];
  return [{ path, before, after: before.replace(block, '') || undefined }];
}

function withLines(text: string, lines: string[]): string {
  const newline = detectNewline(text);
  const block = joined(lines, newline);
  // A file without a final line break stays without, so that taking the lines out restores it.
  return linesOf(text).at(-1) === '' ? text + block : text + newline + block.trimEnd();
}

function joined(lines: string[], newline: string): string {
  return lines.map((line) => line + newline).join('');
}

function linesOf(text: string): string[] {
  return normalized(text).split('\n');
}
