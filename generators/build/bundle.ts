import { relative } from 'node:path';
import fs from 'fs-extra';
import { build, type Plugin, type PreRenderedChunk } from 'rolldown';
import { packagePath } from '../shared/paths.ts';
import { buildGuard } from './guard.ts';
import { licencesOf } from './licences.ts';

// Libraries load these at once, at a cost to every run, for features that we do not use. Our
// generator brings its own prompts and actions to node-plop, no question opens an editor, and no
// command is a separate program to start.
const UNUSED: [importer: RegExp, modules: RegExp][] = [
  [/node_modules.node-plop.src/, /^(inquirer|handlebars|tinyglobby|isbinaryfile|resolve)$/],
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

const SANDBOX_FILES = {
  'ejs.min.js': 'node_modules/ejs/ejs.min.js',
  'quickjs.wasm': 'node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm',
};

/** Names a chunk after the source file or package that it is built around, for stack traces. */
function chunkFileName({ facadeModuleId, moduleIds }: PreRenderedChunk): string {
  const id = (facadeModuleId ?? moduleIds.at(-1) ?? '').replaceAll('\\', '/');
  const library = /^.*node_modules\/(?:@[^/]+\/)?([^/]+)/.exec(id)?.[1];
  if (library) return `libraries/${library}.cjs`;
  if (!id.endsWith('.ts')) return 'libraries/[name].cjs';
  return relative(packagePath(), id).replaceAll('\\', '/').replace(/\.ts$/, '.cjs');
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
      // The same library as ES modules, from which the bundle can drop what is not used.
      alias: { yaml: packagePath('node_modules/yaml/browser/index.js') },
    },
    plugins: [leaveOutUnused],
    output: {
      dir: 'dist',
      // Node starts CommonJS much faster than ES modules. Each `import()` is a chunk of its own.
      format: 'cjs',
      dynamicImportInCjs: false,
      strict: true,
      exports: 'named',
      entryFileNames: '[name].cjs',
      chunkFileNames: chunkFileName,
      comments: false,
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
await buildGuard(packagePath('dist/guard'));
for (const [name, path] of Object.entries(SANDBOX_FILES)) {
  fs.copySync(packagePath(path), packagePath('dist/sandbox', name));
}
fs.writeFileSync(packagePath('dist/THIRD-PARTY-LICENSES.md'), licencesOf(bundled));
