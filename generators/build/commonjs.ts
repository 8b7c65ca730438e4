import { transformSync } from 'esbuild';

const FILE_URL = "const __fileUrl = require('node:url').pathToFileURL(__filename).href;";
const NAMED_IMPORT = /^var (import_\w+) = (require\("[^"]+"\));$/gm;
const IMPORT_FOR_ORDER = /^import "\.[^"]+";$/gm;

/**
 * Turns a chunk into CommonJS, which Node starts much faster than the ES modules that esbuild needs for splitting.
 * Each import is loaded when it is first used, so a run pays only for the code that it reaches. That is safe
 * because no module here, ours or bundled, is imported for its side effects.
 */
export function toCommonJs(chunk: string): string {
  const { code } = transformSync(chunk.replace(IMPORT_FOR_ORDER, ''), {
    format: 'cjs',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__fileUrl' },
    banner: `'use strict';${chunk.includes('import.meta.url') ? FILE_URL : ''}`,
  });
  const imports = new Map([...code.matchAll(NAMED_IMPORT)].map(([, name, load]) => [name, load]));
  const lazy = code
    .replace(NAMED_IMPORT, 'var $1;')
    .replace(/\b(import_\w+)\./g, (use, name: string) =>
      imports.has(name) ? `(${name} ??= ${imports.get(name)}).` : use,
    );
  return transformSync(lazy, { format: 'cjs', minify: true }).code;
}
