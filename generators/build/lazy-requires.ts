import type { Plugin } from 'rolldown';

/** How the bundler binds a CommonJS library, and then how it binds a chunk or a module of Node that is not always loaded. */
const BINDINGS = [
  /^var (import_[\w$]+) = (.*__toESM\(require_[\w$]+\..*);$/gm,
  /^(?:const|let) ((?:require|node(?!_path|_fs))_[\w$]+) = (require\("[^"]+"\));$/gm,
];

const ONCE = '\nfunction $once(load, value) { return () => (value ??= load()); }\n';

/**
 * Makes each chunk load when one of its exports is first used. Most runs need few of the chunks
 * that their code can reach, and loading the others took longer than the work itself.
 * Our modules do nothing on loading but define their exports, so the order does not matter.
 */
export const lazyRequires: Plugin = {
  name: 'lazy-requires',
  generateBundle(_, files): void {
    for (const file of Object.values(files)) {
      if (file.type !== 'chunk' || file.fileName.startsWith('library.')) continue;
      for (const binding of BINDINGS) file.code = deferBindings(file.code, binding);
      file.code += ONCE;
    }
  },
};

/** Turns `const a = load(); a.b` into `const a = $once(() => load()); (a()).b`. */
function deferBindings(original: string, binding: RegExp): string {
  let code = original;
  for (const [declaration, name = '', load] of original.matchAll(binding)) {
    const use = String.raw`(?<![\w$]|[^.]\.)${name.replaceAll('$', '\\$')}(?![\w$])`;
    const others = code.replace(declaration, '');
    // A binding that is passed on or assigned to has to hold its value from the start.
    if (new RegExp(String.raw`${use}(?!\.)`).test(others)) continue;
    code = code
      .replace(declaration, () => `const ${name} = $once(() => ${load});`)
      .replace(new RegExp(String.raw`${use}(?=\.)`, 'g'), () => `(${name}())`);
  }
  return code;
}
