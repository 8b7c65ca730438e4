import { build } from 'esbuild';
import fs from 'fs-extra';
import { packagePath } from '../files/paths.ts';
import { buildGuard } from './guard.ts';

fs.emptyDirSync(packagePath('dist'));
await build({
  absWorkingDir: packagePath(),
  entryPoints: { cli: 'generators/cli/main.ts' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
});
buildGuard(packagePath('dist/guard'));
