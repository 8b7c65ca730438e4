// npm run picture: draws docs/run.svg from a real run of the wizard in a real terminal.
// Run the tests once before, so that Claude Code is installed.
import { stripVTControlCharacters } from 'node:util';
import fs from 'fs-extra';
import { packagePath } from '../../generators/shared/paths.ts';
import { pathWithClaude } from '../support/claude.ts';
import { project } from '../support/project.ts';
import { KEY, terminal } from '../support/terminal.ts';

const CSI = '\u001b[';
const ROW_HEIGHT = 15;
const TEXT = '#e6edf3';
const COLORS = { 32: '#7ee787', 33: '#e3b341', 34: '#79c0ff', 36: '#79c0ff', 39: TEXT };
const WEIGHTS = { 1: 'font-weight="bold"', 2: 'fill-opacity="0.6"', 22: '' };

function spansOf(line) {
  let [fill, weight] = [TEXT, ''];
  const spans = `0m${line}`.split(CSI).map((part) => {
    const [, code, text] = /^(?:(\d+)m|[\d;?]*[A-Za-z])(.*)/s.exec(part);
    fill = COLORS[code] ?? fill;
    weight = WEIGHTS[code] ?? weight;
    const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
    return text && `<tspan fill="${fill}" ${weight}>${escaped}</tspan>`;
  });
  return spans.join('');
}

/** The first lines that run from the one with `start` to the one with `end`. */
function excerpt(lines, start, end) {
  const has = (text) => (line) => stripVTControlCharacters(line).includes(text);
  const rest = lines.slice(lines.findIndex(has(start)));
  const length = rest.findIndex(has(end)) + 1;
  if (!lines.some(has(start)) || length === 0) throw new Error(`No "${start}" to "${end}".`);
  return rest.slice(0, length);
}

const repo = project({
  'package.json': '{ "scripts": { "test": "vitest run" } }',
  'pnpm-lock.yaml': '',
});
const env = { PATH: pathWithClaude(repo.env), TERM: 'xterm-256color' };
const wizard = terminal(repo, [], { env, rows: 24 });
await wizard.answer('Which agents', KEY.enter);
await wizard.answer('Create these', KEY.enter);
const { raw, status } = await wizard.end();
if (status !== 0) throw new Error(raw);

// A prompt starts again from the first column when it is redrawn, and progress after a return.
const drawn = raw.replaceAll(`${CSI}G`, '\r\n').split('\r\n');
const lines = drawn.map((line) => line.split('\r').at(-1));
const screens = [
  [`${CSI}2m$${CSI}22m npm create subagent`, ...excerpt(lines, 'Which agents', 'submit')],
  excerpt(lines, 'reviewer · model', 'Read the full text'),
  excerpt(lines, 'loads reviewer', '--yes'),
];

const shapes = [];
let top = 0;
for (const screen of screens) {
  const height = screen.length * ROW_HEIGHT + 18;
  shapes.push(`<rect y="${top}" width="100%" height="${height}" rx="8" fill="#0d1117"/>`);
  for (const [row, line] of screen.entries()) {
    const y = top + 20 + row * ROW_HEIGHT;
    shapes.push(`<text x="14" y="${y}" xml:space="preserve">${spansOf(line)}</text>`);
  }
  top += height + 6;
}
const font = `font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="12"`;
fs.writeFileSync(
  packagePath('docs/run.svg'),
  `<svg xmlns="http://www.w3.org/2000/svg" width="610" height="${top - 6}" ${font}>
<title>The wizard recommends three agents, sums them up, and creates them</title>
${shapes.join('\n')}
</svg>
`,
);
