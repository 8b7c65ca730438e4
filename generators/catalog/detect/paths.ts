import { pathIn, type Repo } from '../../repo/repo.ts';
import { MARKDOWN } from './content.ts';
import type { Candidate } from './detector.ts';

const USUAL_DOCS = ['docs', 'doc', 'documentation', 'website/docs', 'src/content/docs'];
const PLAN_NAMES = ['roadmap', 'plan', 'backlog', 'todo'];
const DATABASE_FOLDERS = ['', 'db', 'data', 'database', 'storage', 'prisma', 'instance'];

export function docsFolders(repo: Repo): Candidate[] {
  const holdsPages = (folder: string): boolean =>
    repo.files(MARKDOWN, folder).length + repo.files(/\.(rst|adoc)$/, folder).length > 0;
  const folders = repo.folders();
  const usual = USUAL_DOCS.filter((folder) => folders.includes(folder));
  const named = folders.filter((folder) => /(^|\/)(docs?|documentation|guides?)$/i.test(folder));
  return found([...usual, ...named.filter(holdsPages)]);
}

export function readmes(repo: Repo): Candidate[] {
  const files = filesIn(repo, [''], /^readme(\.(mdx?|markdown|rst|adoc|txt|org))?$/i);
  return found([...files.filter((file) => MARKDOWN.test(file)), ...files]);
}

export function planFiles(repo: Repo): Candidate[] {
  const folders = ['', 'docs', 'doc', '.github', '.planning'];
  return found(
    PLAN_NAMES.flatMap((name) => filesIn(repo, folders, new RegExp(`^${name}\\.(md|txt)$`, 'i'))),
  );
}

/** A database is usually in .gitignore, so the scan would not show it. */
export function sqliteFiles(repo: Repo): Candidate[] {
  return found(filesIn(repo, DATABASE_FOLDERS, /^(?!Thumbs\.db$).+\.(sqlite3?|db)$/));
}

function filesIn(repo: Repo, folders: string[], pattern: RegExp): string[] {
  return folders.flatMap((folder) =>
    repo
      .names(folder)
      .filter((name) => pattern.test(name))
      .map((name) => pathIn(folder, name))
      .filter((path) => repo.isFile(path)),
  );
}

function found(paths: string[]): Candidate[] {
  return [...new Set(paths)].map((value, index) => ({
    value,
    reason: 'found',
    selected: index === 0,
    evidence: `found \`${value}\``,
  }));
}
