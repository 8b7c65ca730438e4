import { join, posix } from 'node:path';
import fs from 'fs-extra';
import ignore, { type Ignore } from 'ignore';
import picomatch from 'picomatch';
import { errorCode } from '../shared/errors.ts';
import { projectRoot } from '../shared/paths.ts';
import { normalizedInput } from '../shared/read.ts';
import { cached, once } from '../shared/values.ts';

const MAX_FOLDERS = 5000;
const MAX_FILES = 50_000;
const MAX_FILE_BYTES = 1024 * 1024;

const NOT_OWN_CODE =
  /^(node_modules|bower_components|_?vendor(ed)?|third[-_]?party|external|extern|deps|Pods|Carthage|venv|site-packages|__pycache__|dist|target|_build|_site)$/i;
const SAMPLES =
  /^_*(([\w-]+[-_])?(fixtures?|examples?)|test[-_]?data|samples?|demos?|playgrounds?|snapshots)_*$/i;
// Below these, a folder such as com/example is part of a package name, and is never skipped.
const JVM_SOURCES = /(^|\/)src\/\w+\/(java|kotlin|scala|groovy)(\/|$)/;
// Below these, a folder such as `examples` is a section of a site, and not sample code.
const SITE_SECTION = /(^|\/)(content|_?posts|blog)\//;
// Such a name could not be quoted in a prompt, or would be read as an option.
const UNQUOTABLE = /^-|[\p{Cc}\p{Cf}`\\]/u;

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

interface FolderContents {
  /** Names, ignored ones too: testing each against .gitignore would be most of the scan's time. */
  files: string[];
  /** Nearest first. */
  ignoreFiles: IgnoreFile[];
}

/** A repo's own files. Paths use `/` and start from the root, which is ''. */
export class Repo {
  private readonly entriesByFolder = new Map<string, fs.Dirent[]>();
  private readonly facts = new Map<string, unknown>();
  private readonly listings = once(() => this.scan());

  constructor(readonly root: string) {}

  /** Computes a fact about this repo once. Detectors ask the same of many commands. */
  remember<T>(key: string, compute: () => T): T {
    return cached(this.facts, key, compute) as T;
  }

  /** Shallowest first. */
  folders(): string[] {
    return [...this.listings().keys()];
  }

  /** The files at or below `top` whose own name matches, shallowest first. */
  files(name: RegExp, top: string = ''): string[] {
    const found: string[] = [];
    for (const [folder, { files, ignoreFiles }] of this.listings()) {
      if (!isBelow(folder, top)) continue;
      const paths = files.filter((file) => name.test(file)).map((file) => pathIn(folder, file));
      found.push(...paths.filter((path) => !isIgnored(path, ignoreFiles)));
    }
    return found;
  }

  /** The scan leaves out hidden folders, so a glob that starts in one is looked up directly. */
  firstMatch(glob: string): string | undefined {
    if (this.isFile(glob)) return glob;
    const { base } = picomatch.scan(glob);
    const inBase = this.names(base).map((name) => pathIn(base, name));
    const matches = picomatch(glob, { dot: true });
    const paths = this.files(/./, base).concat(base.startsWith('.') ? inBase : []);
    return paths.find((path) => matches(path));
  }

  /** The names in one folder, hidden and ignored ones too. This needs no scan. */
  names(folder: string): string[] {
    return this.entries(folder).map(({ name }) => name);
  }

  isFile(path: string): boolean {
    return this.stat(path)?.isFile() ?? false;
  }

  isExecutable(path: string): boolean {
    return ((this.stat(path)?.mode ?? 0) & fs.constants.S_IXUSR) !== 0;
  }

  isFolder(path: string): boolean {
    return this.stat(path)?.isDirectory() ?? false;
  }

  /**
   * Empty if the file is missing, unreadable or huge. Detectors look for ASCII, so other bytes may
   * be garbled.
   */
  text(path: string): string {
    const stats = this.stat(path);
    if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return '';
    const text = unlessUnreadable(() => fs.readFileSync(join(this.root, path), 'utf8'));
    return normalizedInput(text ?? '');
  }

  private stat(path: string): fs.Stats | undefined {
    return unlessUnreadable(() => fs.statSync(join(this.root, path), { throwIfNoEntry: false }));
  }

  private entries(folder: string): fs.Dirent[] {
    return cached(this.entriesByFolder, folder, () => {
      const path = join(this.root, folder);
      const all = unlessUnreadable(() => fs.readdirSync(path, { withFileTypes: true })) ?? [];
      const entries = all.filter(({ name }) => !UNQUOTABLE.test(name));
      return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
    });
  }

  /** Breadth first, so that the limits cut off deep folders and not the projects near the top. */
  private scan(): Map<string, FolderContents> {
    const listings = new Map<string, FolderContents>();
    const excluded = { folder: '', rules: ignore().add(this.text('.git/info/exclude')) };
    const queue = [{ folder: '', inherited: [excluded] }];
    let fileCount = 0;
    for (const { folder, inherited } of queue) {
      if (listings.size >= MAX_FOLDERS || fileCount >= MAX_FILES) break;
      const names = this.names(folder);
      const isOtherRepo = folder !== '' && names.includes('.git');
      if (isOtherRepo || names.includes('pyvenv.cfg')) continue;

      const ignoreFiles = [...inherited];
      if (names.includes('.gitignore')) {
        const rules = ignore().add(this.text(pathIn(folder, '.gitignore')));
        ignoreFiles.unshift({ folder, rules });
      }
      const files: string[] = [];
      for (const entry of this.entries(folder)) {
        const path = pathIn(folder, entry.name);
        if (entry.isFile()) files.push(entry.name);
        if (!entry.isDirectory() || isSkipped(path) || isIgnored(`${path}/`, ignoreFiles)) continue;
        queue.push({ folder: path, inherited: ignoreFiles });
      }
      listings.set(folder, { files, ignoreFiles });
      fileCount += files.length;
    }
    return listings;
  }
}

const repos = new Map<string, Repo>();

/**
 * The repo that `cwd` lies in. It is scanned at most once, and only when something asks for its
 * files.
 */
export function repoAt(cwd: string): Repo {
  const root = projectRoot(cwd);
  return cached(repos, root, () => new Repo(root));
}

export function pathIn(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** The folder itself, then each one above it, up to the root. */
export function upFrom(folder: string): string[] {
  return folder === '' ? [''] : [folder, ...upFrom(parentOf(folder))];
}

/** A folder is below itself. */
export function isBelow(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

function isSkipped(folder: string): boolean {
  if (JVM_SOURCES.test(folder)) return false;
  const name = posix.basename(folder);
  const isSample = SAMPLES.test(name) && !SITE_SECTION.test(folder);
  return name.startsWith('.') || NOT_OWN_CODE.test(name) || isSample;
}

function isIgnored(path: string, ignoreFiles: IgnoreFile[]): boolean {
  for (const { folder, rules } of ignoreFiles) {
    const relative = folder === '' ? path : path.slice(folder.length + 1);
    if (!ignore.isPathValid(relative)) return true;
    const { ignored, unignored } = rules.test(relative);
    if (ignored || unignored) return ignored;
  }
  return false;
}

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (/^E(NOENT|NOTDIR|ACCES|PERM|LOOP|NAMETOOLONG)$/.test(errorCode(error) ?? '')) {
      return undefined;
    }
    throw error;
  }
}
