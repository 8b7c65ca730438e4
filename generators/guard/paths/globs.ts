const INNERMOST_BRACES = /\{([^{}]*)\}/;
const MAX_ALTERNATIVES = 256;

const compiledGlobs = new Map<string, RegExp[]>();

/**
 * Whether a file system could take this name for `.git` or `.claude`: some ignore case, final dots
 * or streams.
 */
export function isProtectedName(name: string): boolean {
  return /^(\.git|\.claude|git~\d|claude~\d)[. ]*(:.*)?$/i.test(name.replace(/\p{Cf}/gu, ''));
}

export function globProblem(entry: string, excludes: boolean = false): string | undefined {
  const globs = expandBraces(entry);
  if (globs.length > MAX_ALTERNATIVES) return `its braces give more than ${MAX_ALTERNATIVES} globs`;
  for (const glob of globs) {
    const names = glob.split('/');
    if (/^([/~]|[a-z]:)/i.test(glob)) {
      return 'it must be relative to the project root, like docs/**';
    }
    if (glob.startsWith('!')) return 'a glob that allows cannot exclude; use --deny-path';
    if (/^(['"]).*\1$/.test(glob)) return 'the quotes would be part of the file name';
    if (/[{}]/.test(glob)) return 'its braces do not pair up';
    if (/[*/],|,\s|\.\w+,/.test(glob)) return 'it looks like a list; give one glob per entry';
    if (/[?*+@!]\(/.test(glob)) return 'patterns like @(a|b) are not supported; write {a,b}';
    if (names.includes('..')) return 'it must stay inside the project, without ..';
    if (!excludes && names.some(isProtectedName))
      return 'nothing in .claude or .git can be written';
  }
  return undefined;
}

/**
 * `file` is relative to the project root. A plain name, or a glob that ends in `/`, covers all
 * below it.
 */
export function matchesGlob(entry: string, file: string): boolean {
  // A command such as `rm -r` has one glob tried on thousands of files.
  const patterns = compiledGlobs.get(entry) ?? expandBraces(entry).map(compileGlob);
  compiledGlobs.set(entry, patterns);
  return patterns.some((pattern) => pattern.test(`${file.normalize()}/`));
}

function compileGlob(glob: string): RegExp {
  const names = glob.split('/').filter((name) => name !== '' && name !== '.');
  const pattern = names
    .map((name) => (name === '**' ? '(?:[^/]+/)*' : `${namePattern(name)}/`))
    .join('');
  const coversBelow = glob.endsWith('/') || !/[*?]/.test(glob);
  return new RegExp(`^${pattern}${coversBelow ? '' : '$'}`, 'u');
}

/** Whether the glob could match a file somewhere in this folder. */
export function mayMatchBelow(entry: string, folder: string): boolean {
  return expandBraces(entry).some((glob) => {
    const names = glob.split('/');
    return names.some((_, index) => {
      const start = names.slice(0, index + 1).join('/');
      const isFolder = index < names.length - 1 || names[index] === '**';
      return isFolder && matchesGlob(`${start}/*`, `${folder}/_`);
    });
  });
}

export function expandBraces(entry: string): string[] {
  const globs = [entry.trim().normalize().replaceAll('\\', '/')];
  for (let index = 0; index < globs.length && globs.length <= MAX_ALTERNATIVES; ) {
    const glob = globs[index] as string;
    const choices = INNERMOST_BRACES.exec(glob)?.[1]?.split(',');
    if (choices) {
      globs.splice(
        index,
        1,
        ...choices.map((choice) => glob.replace(INNERMOST_BRACES, () => choice.trim())),
      );
    } else {
      index++;
    }
  }
  return globs;
}

function namePattern(name: string): string {
  return name.replace(/\*+|\[[!^]?(?:a-z|A-Z|0-9|1-9|\w)+\]|[?.+^$()|[\]]/g, (token) => {
    if (token[0] === '*') return '[^/]*';
    if (token === '?') return '[^/]';
    if (token.length === 1) return `\\${token}`;
    // `[id]` is a set of letters, but also a common name for a route's folder.
    return `(?:${token.replace(/^\[[!^]/, '[^/')}|${token.replace(/[[\]^]/g, '\\$&')})`;
  });
}
