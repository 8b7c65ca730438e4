import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { displayPath, isFolder, projectRoot } from '../../shared/paths.ts';
import { shellWord } from '../../shared/terminal/shell.ts';
import { testCommandIn } from './test-command.ts';

export const DETECTOR_NAMES = [
  'testCommand',
  'contentDir',
  'docsDir',
  'planFile',
  'sqliteFile',
] as const;
type DetectorName = (typeof DETECTOR_NAMES)[number];

const CONTENT_FOLDERS = [
  'content',
  'src/content',
  '_posts',
  'posts',
  'blog',
  'source/_posts',
  'articles',
  'docs',
];
const DOCS_FOLDERS = ['docs', 'doc', 'documentation', 'website/docs', 'src/content/docs'];

const DETECTORS: Record<DetectorName, (root: string, cwd: string) => string | undefined> = {
  testCommand(root, cwd) {
    const atRoot = testCommandIn(root, root);
    if (atRoot || cwd === root) return atRoot;
    const here = testCommandIn(cwd, root);
    return here && `cd ${shellWord(displayPath(cwd, root))} && ${here}`;
  },
  contentDir: (root) => CONTENT_FOLDERS.find((folder) => isFolder(join(root, folder))),
  docsDir: (root) => DOCS_FOLDERS.find((folder) => isFolder(join(root, folder))),
  planFile: (root) =>
    ['roadmap', 'plan', 'backlog', 'todo']
      .map((name) => firstFile(root, ['', 'docs/'], new RegExp(`^${name}\\.(md|txt)$`, 'i')))
      .find(Boolean),
  sqliteFile: (root) =>
    firstFile(
      root,
      ['', 'db/', 'data/', 'storage/', 'prisma/'],
      /^(?!Thumbs\.db$).+\.(sqlite3?|db)$/,
    ),
};

/** What the project suggests as an answer. Paths start from the repo root, where the agent is written. */
export function detect(name: DetectorName, cwd: string): string | undefined {
  return DETECTORS[name](projectRoot(cwd), cwd);
}

function firstFile(root: string, folders: string[], pattern: RegExp): string | undefined {
  return folders
    .filter((folder) => isFolder(join(root, folder)))
    .flatMap((folder) =>
      readdirSync(join(root, folder))
        .sort()
        .filter((name) => pattern.test(name))
        .map((name) => folder + name),
    )[0];
}
