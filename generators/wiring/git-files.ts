import { join } from 'node:path';
import type { FileChange, Plan } from '../shared/plan/plan.ts';
import { normalized, readText } from '../shared/read.ts';
import { GUARD_FOLDER, HOOK_SCRIPT } from './files.ts';
import { newlineOf } from './json-edit.ts';
import { startCheckFolder } from './start-check.ts';
import type { Target } from './target.ts';

const LOCAL_SETTINGS = 'settings.local.json';
const IGNORE_LINES = ['# Added by create-subagent: each clone has its own.', `/${LOCAL_SETTINGS}`];
/** A .gitignore that we create ignores itself, so that it outlasts a change of branch too. */
const OWN_IGNORE_FILE = [...IGNORE_LINES, '/.gitignore'];

const ATTRIBUTE_LINES = [
  '# Added by create-subagent: folded in pull requests, and scripts keep LF.',
  '/subagents.lock.yaml linguist-generated=true',
  `/${GUARD_FOLDER}/** linguist-generated=true`,
  `/${startCheckFolder('project')}/** linguist-generated=true`,
  `/${HOOK_SCRIPT} text eol=lf`,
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

/** While the block's first line is there, the user may have changed the others. */
export function planAttributes(target: Target, isWanted: boolean): Plan {
  if (target.kind !== 'project') return [];
  const path = join(target.folder, '.gitattributes');
  if (!isWanted) return planRemoval(path, [ATTRIBUTE_LINES]);
  const before = readText(path);
  const isThere = linesOf(before ?? '').some((line) => line === ATTRIBUTE_LINES[0]);
  return [{ path, before, after: isThere ? before : withLines(before ?? '', ATTRIBUTE_LINES) }];
}

/** Takes out the first of these blocks that is there, and the file if it held nothing else. */
function planRemoval(path: string, blocks: string[][]): Plan {
  const before = readText(path);
  if (before === undefined) return [];
  const texts = blocks.map((lines) => joined(lines, newlineOf(before)));
  const block = texts.find((text) => before.includes(text));
  if (block === undefined) return [];
  return [{ path, before, after: before.replace(block, '') || undefined }];
}

function withLines(text: string, lines: string[]): string {
  const newline = newlineOf(text);
  const gap = linesOf(text).at(-1) === '' ? '' : newline;
  return text + gap + joined(lines, newline);
}

function joined(lines: string[], newline: string): string {
  return lines.map((line) => line + newline).join('');
}

function linesOf(text: string): string[] {
  return normalized(text).split('\n');
}
