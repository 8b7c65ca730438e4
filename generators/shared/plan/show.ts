import { structuredPatch } from 'diff';
import { displayPath } from '../paths.ts';
import { isEncoded } from '../read.ts';
import { color, escapeControls, escapeControlsInLines, paragraphs } from '../terminal/text.ts';
import { type Action, actionOf, type FileChange, type Plan } from './plan.ts';

export const DRY_RUN = 'This was a dry run: nothing was written.';

const DIFF_TIME_LIMIT_MS = 2000;

export function planJson(plan: Plan, cwd: string): { path: string; action: Action }[] {
  return plan.map((change) => ({ path: displayPath(change.path, cwd), action: actionOf(change) }));
}

export function showPlan(plan: Plan, cwd: string): string {
  const paint = {
    create: color.green,
    change: color.yellow,
    delete: color.red,
    unchanged: color.dim,
  };
  return planJson(plan, cwd)
    .map(({ path, action }) => `  ${paint[action](action.padEnd(9))}  ${escapeControls(path)}`)
    .join('\n');
}

export function showDiffs(plan: Plan, cwd: string): string {
  return paragraphs(plan.map((change) => showDiff(change, cwd)));
}

export function showDiff(change: FileChange, cwd: string): string {
  const { path, before = '', after = '' } = change;
  const name = escapeControls(displayPath(path, cwd));
  if ([before, after].some(isEncoded)) return `${name} is binary, and differs.`;
  const patch = structuredPatch(name, name, before, after, '', '', {
    context: 2,
    timeout: DIFF_TIME_LIMIT_MS,
  });
  if (!patch) return `${name} changes too much to show a diff.`;
  const lines = patch.hunks.flatMap((hunk) => [
    color.cyan(`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`),
    ...hunk.lines.map(paintLine),
  ]);
  return [color.bold(`--- ${name}`), color.bold(`+++ ${name}`), ...lines].join('\n');
}

function paintLine(line: string): string {
  const text = escapeControlsInLines(line.replace(/\r$/, ''));
  if (line.startsWith('+')) return color.green(text);
  return line.startsWith('-') ? color.red(text) : text;
}
