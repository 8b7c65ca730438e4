import wrapAnsi from 'wrap-ansi';
import { choose } from './ask.ts';
import { escapeControlsInLines, quoted } from './text.ts';

// The menu below a page, and a blank line on each side of the page.
const MENU_ROWS = 7;
const GUTTER_WIDTH = 2;

/** Shows a file a screen at a time, broken at words. */
export async function showInPages(text: string): Promise<void> {
  const width = (process.stdout.columns || 80) - GUTTER_WIDTH;
  const pageRows = Math.max(5, (process.stdout.rows || 24) - MENU_ROWS);
  const rows = escapeControlsInLines(text)
    .trimEnd()
    .split('\n')
    .flatMap((line) => brokenAtWords(line, width));
  const pageCount = Math.ceil(rows.length / pageRows);
  for (let page = 1; page <= pageCount; page++) {
    const shown = rows.slice((page - 1) * pageRows, page * pageRows);
    process.stdout.write(`${quoted(shown.join('\n'))}\n`);
    const choices = [{ value: 'back', label: 'Back to the summary' }];
    if (page < pageCount) choices.unshift({ value: 'more', label: 'Read on' });
    if ((await choose(`Page ${page} of ${pageCount}`, choices)) === 'back') return;
  }
}

/** The rest of a broken line starts below its text, past any indentation and list marker. */
function brokenAtWords(line: string, width: number): string[] {
  const [lead = ''] = /^ {0,20}(?:(?:[-*]|\d+\.) )?/.exec(line) ?? [];
  const rows = wrapAnsi(line.slice(lead.length), width - lead.length, { hard: true }).split('\n');
  return rows.map((row, index) => (index === 0 ? lead : ' '.repeat(lead.length)) + row);
}
