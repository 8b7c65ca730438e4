import { build, type Plugin } from 'esbuild';
import fs from 'fs-extra';
import { packagePath } from '../files/paths.ts';
import { buildGuard } from './guard.ts';
import { licencesOf } from './licences.ts';

// node-plop loads these at once, for its own prompts and its built-in actions. Our generator brings its own
// of both, and they would cost every run more time than all of its work.
const UNUSED_BY_PLOP = /^(inquirer|handlebars|tinyglobby|isbinaryfile|resolve)$/;

const leanPlop: Plugin = {
  name: 'lean-plop',
  setup(bundler): void {
    bundler.onResolve({ filter: UNUSED_BY_PLOP }, ({ path, importer }) =>
      /node_modules.node-plop.src/.test(importer) ? { path, namespace: 'left-out' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'left-out' }, () => ({ contents: 'module.exports = {};' }));
  },
};

fs.emptyDirSync(packagePath('dist'));
const { metafile } = await build({
  absWorkingDir: packagePath(),
  entryPoints: { cli: 'generators/cli/main.ts', plop: 'generators/plop/pack.ts' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  legalComments: 'none',
  metafile: true,
  plugins: [leanPlop],
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
});
buildGuard(packagePath('dist/guard'));

const SANDBOX_FILES = {
  'ejs.min.js': 'node_modules/ejs/ejs.min.js',
  'quickjs.wasm': 'node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm',
};
for (const [name, path] of Object.entries(SANDBOX_FILES))
  fs.copySync(packagePath(path), packagePath('dist/sandbox', name));

const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
fs.writeFileSync(packagePath('dist/THIRD-PARTY-LICENSES.md'), licencesOf([...bundled, 'node_modules/unbash/']));
