import { relative, sep } from 'node:path';
import fs from 'fs-extra';
import picomatch from 'picomatch';
import { build, type CodeSplittingGroup, type Plugin, type PreRenderedChunk } from 'rolldown';
import { minifySync } from 'rolldown/utils';
import { displayPath, packagePath } from '../shared/paths.ts';
import { buildGuard } from './guard.ts';
import { lazyRequires } from './lazy-requires.ts';
import { licencesOf } from './licences.ts';

// Libraries load these at once, at a cost to every run, for features that we do not use. Our
// generator brings its own prompts and actions to node-plop, no question opens an editor, and no
// command is a separate program to start.
const UNUSED: [importer: RegExp, modules: RegExp][] = [
  [/node_modules.node-plop.src/, /^(inquirer|handlebars|tinyglobby|isbinaryfile|resolve)$/],
  [/node_modules.node-plop.src/, /^(change-case|title-case|node:fs\/promises)$/],
  [/node_modules.@inquirer.editor/, /^@inquirer\/external-editor$/],
  [/node_modules.commander.lib/, /^node:child_process$/],
];
const EMPTY_MODULE = '\0empty';

const leaveOutUnused: Plugin = {
  name: 'leave-out-unused',
  resolveId(name, importer = '') {
    const isUnused = UNUSED.some(([from, modules]) => from.test(importer) && modules.test(name));
    return isUnused ? EMPTY_MODULE : undefined;
  },
  load: (id) => (id === EMPTY_MODULE ? 'module.exports = {};' : undefined),
};

/** Each gets a chunk of its own, which only the runs that use it load. */
const LARGE_LIBRARIES = [
  'commander',
  'yaml',
  'fs-extra',
  'ejs',
  'diff',
  'node-plop',
  'picomatch',
  'smol-toml',
  'jsonc-parser',
  'valibot',
  'ignore',
  'unbash',
  'fastest-levenshtein',
];

function libraryGroup(name: string): CodeSplittingGroup {
  return { name, test: new RegExp(`node_modules.${name}[/\\\\]`) };
}

/**
 * Parts of our own code that get a chunk each, so that a run parses only those that it uses. A part
 * takes along what it imports, unless a part above it already has that.
 */
const PARTS: Record<string, string[]> = {
  'claude.settings-shapes': ['claude/settings-shapes.json'],
  start: [
    'commands/flags.ts',
    'claude/fields.ts',
    'guard/kinds.ts',
    'shared/{errors,paths}.ts',
    'shared/terminal/{text,command-line,credentials}.ts',
  ],
  claude: [
    'claude/{loader,folders,hooks,tools,skills,spelling,shell}.ts',
    'shared/{disk,values,read}.ts',
    'wiring/{start-check,identify,packages,hook-program}.ts',
  ],
  'guard.policy': ['guard/{policy,describe}.ts'],
  'lock.schema': ['lock/schema.ts', 'shared/yaml-file.ts'],
  'agent.repair': ['agent/repair/index.ts'],
  repo: ['repo/rewrites.ts'],
};

function partGroup([name, globs]: [string, string[]]): CodeSplittingGroup {
  const matches = picomatch(globs);
  return { name, test: (id) => matches(displayPath(id, packagePath('generators'))) };
}

/** Less code is parsed sooner. Functions keep their names, for stack traces. */
const minify: Plugin = {
  name: 'minify',
  generateBundle(_, files): void {
    const mangle = { toplevel: true, keepNames: true };
    const compress = { keepNames: { function: true, class: true } };
    const codegen = { removeWhitespace: true, asciiOnly: true };
    for (const file of Object.values(files)) {
      if (file.type !== 'chunk') continue;
      file.code = minifySync(file.fileName, file.code, { compress, mangle, codegen }).code;
    }
  },
};

/** Node parses a large table much faster as JSON than as code. */
const keepTablesAsJson: Plugin = {
  name: 'keep-tables-as-json',
  load(id) {
    if (!id.endsWith('.json') || !id.startsWith(packagePath('generators'))) return undefined;
    const text = JSON.stringify(fs.readJsonSync(id));
    return { code: `export default JSON.parse(${JSON.stringify(text)});`, moduleType: 'js' };
  },
};

const SANDBOX_FILES = {
  'ejs.min.js': 'node_modules/ejs/ejs.min.js',
  'quickjs.wasm': 'node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm',
};

/**
 * Names a chunk after the source file or package that it is built around, for stack traces. All lie
 * in one folder, where Node resolves each name only once.
 */
function chunkFileName({ name, facadeModuleId, moduleIds }: PreRenderedChunk): string {
  if (name in PARTS && !facadeModuleId) return `${name}.cjs`;
  const id = facadeModuleId ?? moduleIds.at(-1) ?? '';
  if (!moduleIds.some((module) => module.endsWith('.ts'))) {
    const library = /^.*node_modules.(?:@[^/\\]+.)?([^/\\]+)/.exec(id)?.[1];
    return `library.${library ?? '[name]'}.cjs`;
  }
  const [, ...parts] = relative(packagePath(), id).split(sep);
  return `${parts.join('.').replace(/\.ts$/, '')}.cjs`;
}

/** Gives the source files that went into the bundle. */
async function bundleProgram(): Promise<string[]> {
  const { output } = await build({
    cwd: packagePath(),
    input: { main: 'generators/cli/main.ts', plop: 'generators/plopfile.ts' },
    platform: 'node',
    transform: { target: 'node20' },
    resolve: {
      mainFields: ['module', 'main'],
      alias: {
        // The same library as ES modules, from which the bundle can drop what is not used.
        yaml: packagePath('node_modules/yaml/browser/index.js'),
      },
    },
    // So a command loads only the modules whose exports it uses, not all that an index file names.
    treeshake: { moduleSideEffects: (id) => !id.endsWith('.ts') },
    plugins: [leaveOutUnused, keepTablesAsJson, lazyRequires, minify],
    output: {
      dir: 'dist',
      // Node starts CommonJS much faster than ES modules. Each `import()` is a chunk of its own.
      format: 'cjs',
      dynamicImportInCjs: false,
      strict: true,
      externalLiveBindings: false,
      exports: 'named',
      entryFileNames: '[name].cjs',
      chunkFileNames: chunkFileName,
      comments: false,
      generatedCode: { symbols: false },
      charset: 'ascii',
      codeSplitting: {
        groups: [...LARGE_LIBRARIES.map(libraryGroup), ...Object.entries(PARTS).map(partGroup)],
      },
    },
  });
  return output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
}

async function bundleBin(): Promise<void> {
  await build({
    cwd: packagePath(),
    input: 'generators/cli/start.ts',
    platform: 'node',
    transform: { target: 'es2015' },
    external: ['./main.cjs'],
    output: { file: 'dist/cli.cjs', format: 'cjs' },
  });
}

fs.emptyDirSync(packagePath('dist'));
const bundled = await bundleProgram();
await bundleBin();
// plop imports a pack and calls its default export, which only an ES module gives it.
fs.writeFileSync(
  packagePath('dist/plop.js'),
  "import pack from './plop.cjs';\nexport default pack.default;\n",
);
await buildGuard(packagePath('dist/guard/guard.cjs'));
for (const [name, path] of Object.entries(SANDBOX_FILES)) {
  fs.copySync(packagePath(path), packagePath('dist/sandbox', name));
}
fs.writeFileSync(packagePath('dist/THIRD-PARTY-LICENSES.md'), licencesOf(bundled));
