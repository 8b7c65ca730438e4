import { isBelow, parentOf, type Repo, upFrom } from '../../repo/repo.ts';
import { count } from '../../shared/terminal/text.ts';
import type { Candidate } from './detector.ts';

const MAX_FILES_READ = 3000;
const MAX_CANDIDATES = 8;
const FEWEST_PAGES_TO_RECOMMEND = 3;

export const MARKDOWN = /\.(mdx?|markdown|mdoc|qmd|rmd)$/i;
const FRONT_MATTER = /^\s*(---|\+\+\+)\w*[ \t]*\n([\s\S]*?)\n\1/;
const DATE = /^(date|pub\w*|created\w*) *[:=]/im;
// These folders hold Markdown with front matter that is not a page: templates, themes, tests, prompts.
const NOT_CONTENT =
  /(^|\/)(archetypes|scaffolds|_?templates?|themes|_layouts|_includes|_*tests?_*)\/|(^|\/)SKILL\.md$/;
const CONTENT_FOLDER = /(^|\/)(contents?|_?posts|blog|articles|docs?|documentation)$/i;
const DOCS_FOLDER = /(^|\/)(docs?|documentation)$/i;
const USUAL_FOLDERS = [
  'content',
  'src/content',
  '_posts',
  'posts',
  'blog',
  'source/_posts',
  'articles',
  'docs',
];

interface Page {
  path: string;
  isDated: boolean;
}

/**
 * The folders of Markdown pages with front matter. Larger ones come first, and docs folders last.
 */
export function contentFolders(repo: Repo): Candidate[] {
  const files = repo
    .files(MARKDOWN)
    .filter((file) => file.includes('/') && !NOT_CONTENT.test(file));
  const pages = files.slice(0, MAX_FILES_READ).flatMap((path) => pageAt(repo, path) ?? []);
  const homes = [...new Set(pages.map(({ path }) => homeOf(path)))];
  const groups = homes
    .filter((home) => !homes.some((other) => other !== home && isBelow(home, other)))
    .map((folder) => ({ folder, pages: pages.filter(({ path }) => isBelow(path, folder)) }));
  groups.sort((a, b) => b.pages.length - a.pages.length);

  const candidates = groups
    .slice(0, MAX_CANDIDATES)
    .map(({ folder, pages }) => describe(folder, pages));
  const usual = USUAL_FOLDERS.filter(
    (folder) => !homes.includes(folder) && files.some((file) => isBelow(file, folder)),
  );
  candidates.push(...usual.map((value) => ({ value, reason: 'holds Markdown', selected: false })));
  const best =
    candidates.find(({ value, evidence }) => evidence && !DOCS_FOLDER.test(value)) ??
    candidates.find(({ evidence }) => evidence) ??
    candidates.find(({ value }) => CONTENT_FOLDER.test(value)) ??
    candidates[0];
  if (!best) return [];
  return [{ ...best, selected: true }, ...candidates.filter((candidate) => candidate !== best)];
}

function pageAt(repo: Repo, path: string): Page | undefined {
  const fields = FRONT_MATTER.exec(repo.text(path))?.[2];
  if (fields === undefined) return undefined;
  const isPrompt =
    !/^title\b/m.test(fields) &&
    /^description:/m.test(fields) &&
    /^(name|(allowed-)?tools|argument-hint):/m.test(fields);
  if (isPrompt) return undefined;
  return { path, isDated: DATE.test(fields) || /\/\d{4}-\d\d-\d\d-/.test(path) };
}

/**
 * The outermost folder with a name like `content` or `posts`. Without one, the page's own folder,
 * less any ending such as `/2024/05` and any folder that holds only its `index.md`.
 */
function homeOf(page: string): string {
  const named = upFrom(parentOf(page)).findLast((folder) => CONTENT_FOLDER.test(folder));
  if (named) return named;
  const folder = parentOf(page.replace(/(?<=\/[^/]+)\/(index|\+?page)\.\w+$/, ''));
  return folder.replace(/(\/\d+)+$/, '');
}

function describe(folder: string, pages: Page[]): Candidate {
  const arePosts = pages.filter(({ isDated }) => isDated).length * 2 > pages.length;
  const amount = count(pages.length, arePosts ? 'post' : 'page');
  const isPlainlyContent = CONTENT_FOLDER.test(folder) && !DOCS_FOLDER.test(folder);
  const isEnough = isPlainlyContent || pages.length >= FEWEST_PAGES_TO_RECOMMEND;
  const evidence = isEnough ? `${amount} in \`${folder}\`` : undefined;
  return { value: folder, reason: amount, selected: false, evidence };
}
