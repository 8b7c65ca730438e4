// npm run picture: draws docs/run.svg from a real run in a real terminal. Run the tests once before, for Claude Code.
import { stripVTControlCharacters } from 'node:util';
import fs from 'fs-extra';
import { packagePath } from '../../generators/shared/paths.ts';
import { pathWithClaude } from '../support/claude.ts';
import { project } from '../support/project.ts';
import { terminal } from '../support/terminal.ts';

const ESCAPE = '\u001b';
const STYLES = {
  1: 'font-weight="bold"',
  2: 'fill="#8b949e"',
  31: 'fill="#ff7b72"',
  32: 'fill="#7ee787"',
  33: 'fill="#e3b341"',
  36: 'fill="#79c0ff"',
};

function spansOf(line) {
  const [first, ...styled] = line.split(`${ESCAPE}[`);
  const span = (text, style = '') =>
    text
      ? `<tspan ${style}>${stripVTControlCharacters(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</tspan>`
      : '';
  return (
    span(first) +
    styled
      .map((part) => span(part.replace(/^[\d;?]*[A-Za-z]/, ''), STYLES[Number.parseInt(part, 10)]))
      .join('')
  );
}

const repo = project();
const lines = [];
for (const [launcher, ...args] of [
  ['npm create subagent --', 'reviewer', '--yes'],
  ['npx create-subagent', 'rehearse'],
]) {
  const { raw, status } = await terminal(repo, args, {
    env: { PATH: pathWithClaude(repo.env) },
  }).end();
  if (status !== 0) throw new Error(raw);
  // Progress is drawn over itself, so only what follows a line's last carriage return stays.
  lines.push(
    `${ESCAPE}[36m$ ${launcher} ${args.join(' ')}`,
    ...raw.split('\r\n').map((line) => line.split('\r').at(-1)),
  );
}
const rows = lines.map(
  (line, index) =>
    `<text x="14" y="${22 + index * 15}" xml:space="preserve">${spansOf(line)}</text>`,
);
fs.writeFileSync(
  packagePath('docs/run.svg'),
  `<svg xmlns="http://www.w3.org/2000/svg" width="610" height="${lines.length * 15 + 6}" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="12" fill="#e6edf3">
<title>A terminal in which create-subagent creates and rehearses a reviewer</title>
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
${rows.join('\n')}
</svg>
`,
);
