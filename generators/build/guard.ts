import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join, relative, resolve } from 'node:path';
import { transformSync as stripTypes } from '@swc/wasm-typescript';
import { buildSync } from 'esbuild';
import fs from 'fs-extra';
import { type Plugin, rollup } from 'rollup';
import { asGuestFile } from '../shared/guest-file.ts';
import { packagePath } from '../shared/paths.ts';

const PARSER_FILE = 'unbash.cjs';
const COMMENT_ON_TYPE = /^\/\*\*(?:(?!\*\/).)*\*\/\n(?=(?:export )?(?:interface|type) )/gms;

const GUARD_INTRODUCTION = `The PreToolUse guard of create-subagent (MIT licence).

  node guard.cjs <agent>    reads a tool call on standard input and ../<agent>.policy.json,
                            then exits 0 in silence to let it go on, or 2 with the reason

It runs nothing, writes nothing and uses no network. To change what an agent may do, edit its
policy: this file is replaced on update. Each section uses only those above it, so start reading
at the last.`;

const PARSER_LOADER = `import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';

// Not through require, which fails while the project's package.json has a mistake in it.
const parserFile = path.join(__dirname, '${PARSER_FILE}');
const parserModule = {};
const parserSource = fs.readFileSync(parserFile, 'utf8');
vm.compileFunction(parserSource, ['module'], { filename: parserFile })(parserModule);

export const { parse } = parserModule.exports;
`;

/** Writes the files that are copied into a user's project. */
export async function buildGuard(folder: string): Promise<void> {
  const guard = await joinModules(packagePath('generators/guard/main.ts'));
  fs.outputFileSync(join(folder, 'guard.cjs'), asGuestFile(GUARD_INTRODUCTION, formatted(guard)));
  fs.outputFileSync(join(folder, PARSER_FILE), parserFile());
}

/** People review the result. Rollup keeps the code as it was written, and its comments. */
export async function joinModules(entry: string): Promise<string> {
  const bundle = await rollup({
    input: entry,
    external: /^node:/,
    plugins: [loadParser, sectionsWithoutTypes(dirname(entry))],
    // Dropping unused code would also rewrite what is left.
    treeshake: false,
    onwarn: (warning) => {
      throw new Error(warning.message);
    },
  });
  const { output } = await bundle.generate({ format: 'cjs', generatedCode: 'es2015' });
  return output[0].code;
}

/** An external module would load before failsafe.ts, which turns its errors into refusals. */
const loadParser: Plugin = {
  name: 'load-parser',
  resolveId: (name) => (name === 'unbash' ? name : null),
  load: (name) => (name === 'unbash' ? PARSER_LOADER : null),
};

function sectionsWithoutTypes(root: string): Plugin {
  return {
    name: 'sections-without-types',
    transform(source, file): string {
      const name = relative(root, resolve(root, file)).replaceAll('\\', '/').replace(/\.ts$/, '');
      const { code } = stripTypes(source.replace(COMMENT_ON_TYPE, ''), { mode: 'strip-only' });
      return `// ${`── ${name} `.padEnd(97, '─')}\n\n${code}`;
    },
  };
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

function parserFile(): string {
  const licence = fs.readFileSync(packagePath('node_modules/unbash/LICENSE'), 'utf8').trim();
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
  const origin = 'Third-party code: the shell parser unbash (https://github.com/webpro-nl/unbash).';
  const script = outputFiles.map((file) => file.text).join('');
  return asGuestFile(`${origin}\n\n${licence}`, `'use strict';\n${script}`);
}
