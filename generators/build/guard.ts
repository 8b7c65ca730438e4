import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, relative, resolve } from 'node:path';
import { transformSync as stripTypes } from '@swc/wasm-typescript';
import { buildSync } from 'esbuild';
import fs from 'fs-extra';
import { type Plugin, rollup } from 'rollup';
import { asGuestFile } from '../shared/guest-file.ts';
import { packagePath } from '../shared/paths.ts';

const COMMENT_ON_TYPE = /^\/\*\*(?:(?!\*\/).)*\*\/\n(?=(?:export )?(?:interface|type) )/gms;

const INTRODUCTION = `The guard of create-subagent (MIT licence). It is generated, and replaced on update.

  node guard.cjs <agent>          judges the tool call on standard input by ../<agent>.policy.json,
                                  then exits 0 in silence to let it go on, or 2 with the reason
  node guard.cjs --from <scope>   the same from a settings file, for whichever agent calls
  node guard.cjs --tool <name>    the same for the agents that were exported to another tool
  node guard.cjs --start-check    fails where an agent would start without its guard

It uses no network, and never runs the commands that it judges. It writes only empty files, in the
user's own Claude Code folder or the temporary folder. Each section uses only those above it, so
start reading at "main". The shell parser comes last.`;

/** Stands in for unbash. Its code is appended to the program, and runs only for a shell command. */
const PARSER_STAND_IN = `let parser;

export function parse(...args) {
  parser ??= loadParser({});
  return parser.parse(...args);
}
`;

/** Writes the program that is copied into a user's project. */
export async function buildGuard(guardFile: string): Promise<void> {
  const program = formatted(await joinModules(packagePath('generators/guard/main.ts')));
  const parser = bundleParser();
  fs.outputFileSync(guardFile, asGuestFile(INTRODUCTION, program + parserSection(parser)));
}

/** People review the result. Rollup keeps the code as it was written, and its comments. */
export async function joinModules(entry: string): Promise<string> {
  const bundle = await rollup({
    input: entry,
    external: /^node:/,
    plugins: [standInForParser, sectionsWithoutTypes(dirname(entry))],
    // Dropping unused code would also rewrite what is left.
    treeshake: false,
    onwarn: (warning) => {
      throw new Error(warning.message);
    },
  });
  const { output } = await bundle.generate({ format: 'cjs', generatedCode: 'es2015' });
  return output[0].code;
}

const standInForParser: Plugin = {
  name: 'stand-in-for-parser',
  resolveId: (name) => (name === 'unbash' ? name : null),
  load: (name) => (name === 'unbash' ? PARSER_STAND_IN : null),
};

function sectionsWithoutTypes(root: string): Plugin {
  return {
    name: 'sections-without-types',
    transform(source, file): string {
      const name = relative(root, resolve(root, file)).replaceAll('\\', '/').replace(/\.ts$/, '');
      const { code } = stripTypes(source.replace(COMMENT_ON_TYPE, ''), { mode: 'strip-only' });
      return `${heading(name)}\n\n${code}`;
    },
  };
}

/** One character beyond Latin-1 would double the file's size in memory, and slow every decision. */
function heading(name: string): string {
  return `// ${`== ${name} `.padEnd(97, '=')}`;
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

function bundleParser(): string {
  const { outputFiles } = buildSync({
    stdin: { contents: "export { parse } from 'unbash';", resolveDir: packagePath() },
    bundle: true,
    // Names stay whole: spell checkers take shortened ones for typos.
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 200,
    format: 'cjs',
    target: 'node18',
    write: false,
  });
  return `'use strict';\n${outputFiles.map((file) => file.text).join('')}`;
}

function parserSection(parser: string): string {
  const licence = fs.readFileSync(packagePath('node_modules/unbash/LICENSE'), 'utf8').trim();
  return `
${heading('third-party code: unbash (https://github.com/webpro-nl/unbash)')}

/*
${licence}
*/
function loadParser(module) {
${parser}return module.exports;
}
`;
}
