import { posix } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packagePath } from '../generators/shared/paths.ts';

/** Top to bottom. A part imports only from itself and from rows below its own. */
const LAYERS = [
  ['build'],
  ['cli', 'plopfile.ts'],
  ['commands'],
  ['subagent'],
  ['install'],
  ['check', 'catalog'],
  ['tools'],
  ['agent'],
  ['repo'],
  ['lock'],
  ['wiring'],
  ['claude'],
  ['shared'],
  ['guard'],
];

function sourcesBelow(folder) {
  const names = fs.readdirSync(packagePath(folder), { recursive: true });
  const files = names.map((name) => `${folder}/${name.replaceAll('\\', '/')}`);
  return files.filter((file) => file.endsWith('.ts'));
}

function importsBelow(folder) {
  return sourcesBelow(folder).flatMap((from) => {
    const source = fs.readFileSync(packagePath(from), 'utf8');
    const paths = [...source.matchAll(/(?:from |import |import\()'(\.[^']+)'/g)];
    return paths.map(([, path]) => ({ from, to: posix.join(posix.dirname(from), path) }));
  });
}

const imports = importsBelow('generators').filter(({ to }) => to.startsWith('generators/'));
const partOf = (file) => file.split('/')[1];
const rowOf = (file) => LAYERS.findIndex((row) => row.includes(partOf(file)));
const listed = (found) => found.map(({ from, to }) => `${from} imports ${to}`).join('\n');

test('every part of generators/ has a row', () => {
  const parts = fs.readdirSync(packagePath('generators'));
  assert.equal(
    parts.filter((part) => !LAYERS.flat().includes(part)),
    [],
  );
});

test('imports run down the layers, types included', () => {
  const crossing = imports.filter(({ from, to }) => partOf(from) !== partOf(to));
  assert.ok(crossing.length > 100);
  assert.is(listed(crossing.filter(({ from, to }) => rowOf(to) <= rowOf(from))), '');
});

test('commands never import each other', () => {
  const commandOf = (file) => file.split('/')[2];
  // Files that lie directly in commands/ serve all of them.
  const isInCommand = (file) => /^generators\/commands\/[^/]+\//.test(file);
  const among = imports.filter(({ from, to }) => isInCommand(from) && isInCommand(to));
  assert.is(listed(among.filter(({ from, to }) => commandOf(from) !== commandOf(to))), '');
});

test("only claude/, wiring/ and the guard spell the names of Claude Code's folders in paths", () => {
  // A string that starts with such a name is a path, unless it is quoted inside a sentence.
  const PATH = /(?<![a-z] )['`}]\.claude[^\s'`]*['`]|['`]agents\/|(?:join|resolve)\([^\n]*'agents'/;
  const spelling = sourcesBelow('generators').filter((file) => {
    const source = fs.readFileSync(packagePath(file), 'utf8');
    return PATH.test(source.replace(/^ *(?:\/\/|\/?\*).*/gm, ''));
  });
  assert.equal([...new Set(spelling.map(partOf))].sort(), ['claude', 'guard', 'wiring']);
});

test('no files import each other in a circle', () => {
  // A file that imports nothing cannot be in a circle. Take those away until none is left.
  let left = imports;
  for (let size = -1; size !== left.length; ) {
    size = left.length;
    const importers = new Set(left.map(({ from }) => from));
    const imported = new Set(left.map(({ to }) => to));
    left = left.filter(({ from, to }) => importers.has(to) && imported.has(from));
  }
  assert.is(listed(left), '');
});

test.run();
