import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { transformSync as stripTypes } from '@swc/wasm-typescript';
import { buildSync, transformSync } from 'esbuild';
import fs from 'fs-extra';
import { displayPath, packagePath } from '../shared/paths.ts';

const SOURCE = packagePath('templates/guard');
const PARSER_FILE = 'unbash.cjs';
const IMPORT = /^import (?!type )(?:([^;]+) from )?'([^']+)';\n/gm;
const COMMENT_ON_TYPE = /^\/\*\*(?:(?!\*\/).)*\*\/\n(?=(?:export )?(?:interface|type) )/gms;

const HEADER = `// The PreToolUse guard of create-subagent (MIT licence).
//
//   node guard.cjs <agent>    reads a tool call on standard input and ../<agent>.policy.json,
//                             then exits 0 in silence to let the call go on, or 2 with the reason
//
// It runs nothing, writes nothing and uses no network. To change what an agent may do, edit its policy:
// this file is replaced on update. Each section uses only those above it, so start reading at the last.
`;

/** Writes the files that are copied into a user's project. */
export function buildGuard(folder: string): void {
  fs.outputFileSync(join(folder, 'guard.cjs'), guardScript());
  fs.outputFileSync(join(folder, PARSER_FILE), parserScript());
}

/** People review this file, and a bundler would drop its comments, so the modules are joined as they were written. */
function guardScript(): string {
  const sections = new Map<string, string>();
  const required = new Set<string>();
  const add = (file: string): void => {
    const name = displayPath(file, SOURCE).replace(/\.ts$/, '');
    if (sections.has(name)) return;
    const source = fs.readFileSync(file, 'utf8');
    const imports = [...source.matchAll(IMPORT)].map(([, names, from = '']) => ({ names, from }));
    for (const { from } of imports) if (from.startsWith('.')) add(join(dirname(file), from));
    const requires = imports
      .filter(({ from }) => !from.startsWith('.') && !required.has(from))
      .map(({ names, from }) => {
        required.add(from);
        return `const ${names} = require('${from === 'unbash' ? `./${PARSER_FILE}` : from}');\n`;
      });
    const { code } = stripTypes(source.replace(IMPORT, '').replace(COMMENT_ON_TYPE, ''), {
      mode: 'strip-only',
    });
    sections.set(
      name,
      `// ${`── ${name} `.padEnd(117, '─')}\n\n${requires.join('')}${code.replace(/^export /gm, '')}`,
    );
  };
  add(join(SOURCE, 'main.ts'));
  const script = [HEADER, "'use strict';\n", ...sections.values()].join('\n');
  // The sections share one scope. Read as a module, a name declared twice is an error.
  transformSync(`${script}\nexport {};`);
  return formatted(script);
}

/** Closes the gaps that the types leave. */
function formatted(script: string): string {
  const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');
  const args = [biome, 'format', '--stdin-file-path=guard.cjs', '--vcs-enabled=false'];
  return execFileSync(process.execPath, args, {
    cwd: packagePath(),
    input: script,
    encoding: 'utf8',
  });
}

function parserScript(): string {
  const licence = fs.readFileSync(packagePath('node_modules/unbash/LICENSE'), 'utf8').trim();
  const { outputFiles } = buildSync({
    stdin: { contents: "export { parse } from 'unbash';", resolveDir: packagePath() },
    banner: {
      js: `/*\nThird-party code: the shell parser unbash (https://github.com/webpro-nl/unbash), minified.\n\n${licence}\n*/`,
    },
    bundle: true,
    minify: true,
    lineLimit: 200,
    format: 'cjs',
    target: 'node18',
    write: false,
  });
  return outputFiles.map((file) => file.text).join('');
}
