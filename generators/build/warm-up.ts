// Runs the bundle with this process's arguments, then saves the bytecode of all that the run compiled.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { bytecodeFile, chunks, loadChunk } from '../cli/chunks.ts';
import { packagePath } from '../shared/paths.ts';

process.on('exit', () => {
  for (const [file, { script }] of chunks)
    writeFileSync(bytecodeFile(file), script.createCachedData());
});
loadChunk(packagePath('dist/main.cjs'), createRequire(import.meta.url));
