import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

/** The chunks of the bundle that this run has loaded, by path. */
export const chunks = new Map<string, { script: Script; exports: unknown }>();

/** Bytecode is only safe on the very Node and system that made it. */
export function bytecodeFile(chunk: string): string {
  return `${chunk}.${process.version}-${process.platform}-${process.arch}.v8`;
}

/**
 * As `require` for a chunk, but with the bytecode that the build saved beside it, since compiling takes a quarter
 * of a short run. On another Node than the build's, the chunk is compiled as usual.
 */
export function loadChunk(file: string, builtIn: (name: string) => unknown): unknown {
  const known = chunks.get(file);
  if (known) return known.exports;
  const cachedData = existsSync(bytecodeFile(file)) ? readFileSync(bytecodeFile(file)) : undefined;
  const source = `(function(require,module,__filename){${readFileSync(file, 'utf8')}\n})`;
  // No file name, since it would put the build's path into the bytecode.
  const chunk = { script: new Script(source, { cachedData }), exports: {} };
  chunks.set(file, chunk);
  const load = (name: string): unknown =>
    name.startsWith('.') ? loadChunk(join(dirname(file), name), builtIn) : builtIn(name);
  chunk.script.runInThisContext()(load, chunk, file);
  return chunk.exports;
}
