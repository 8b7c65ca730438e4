import { build, type Plugin } from 'esbuild';
import fs from 'fs-extra';
import { packagePath } from '../shared/paths.ts';
import { saveBytecode } from './bytecode.ts';
import { toCommonJs } from './commonjs.ts';
import { buildGuard } from './guard.ts';
import { licencesOf } from './licences.ts';

// What a library loads at once for features that we do not use, at a cost to every run. Our generator brings its own
// prompts and actions to node-plop, no question opens an editor, and no command is a separate program to start.
const UNUSED: [importer: RegExp, modules: RegExp][] = [
  [/node_modules.node-plop.src/, /^(inquirer|handlebars|tinyglobby|isbinaryfile|resolve)$/],
  [/node_modules.@inquirer.editor/, /^@inquirer\/external-editor$/],
  [/node_modules.commander.lib/, /^node:child_process$/],
];

const leaveOutUnused: Plugin = {
  name: 'leave-out-unused',
  setup(bundler): void {
    for (const [library, filter] of UNUSED) {
      bundler.onResolve({ filter }, ({ path, importer }) =>
        library.test(importer) ? { path, namespace: 'unused' } : undefined,
      );
    }
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({
      contents: 'module.exports = {};',
    }));
  },
};

fs.emptyDirSync(packagePath('dist'));
const { metafile, outputFiles } = await build({
  absWorkingDir: packagePath(),
  entryPoints: { main: 'generators/cli/main.ts', plop: 'generators/plopfile.ts' },
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // The same library as ES modules, from which the bundle can drop what is not used.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  legalComments: 'none',
  metafile: true,
  write: false,
  plugins: [leaveOutUnused],
});
for (const { path, text } of outputFiles) {
  fs.outputFileSync(path, toCommonJs(text));
}
await build({
  absWorkingDir: packagePath(),
  entryPoints: ['generators/cli/start.ts'],
  outfile: 'dist/cli.cjs',
  bundle: true,
  platform: 'node',
});
// plop imports a pack and calls its default export, which only an ES module gives it.
fs.writeFileSync(
  packagePath('dist/plop.js'),
  "import pack from './plop.cjs';\nexport default pack.default;\n",
);
buildGuard(packagePath('dist/guard'));

const SANDBOX_FILES = {
  'ejs.min.js': 'node_modules/ejs/ejs.min.js',
  'quickjs.wasm': 'node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm',
};
for (const [name, path] of Object.entries(SANDBOX_FILES))
  fs.copySync(packagePath(path), packagePath('dist/sandbox', name));

const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
fs.writeFileSync(
  packagePath('dist/THIRD-PARTY-LICENSES.md'),
  licencesOf([...bundled, 'node_modules/unbash/']),
);
saveBytecode();
