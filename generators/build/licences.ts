import { join, resolve } from 'node:path';
import fs from 'fs-extra';
import { packagePath } from '../shared/paths.ts';

const PACKAGE_FOLDER = /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/;

/** The notices of every package that these bundled files come from. */
export function licencesOf(files: string[]): string {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = [...folders].map((folder) => noticeOf(resolve(packagePath(), folder))).sort();
  return `# Third-party licences\n\nThis package bundles the following.\n\n${notices.join('\n')}`;
}

function noticeOf(folder: string): string {
  const { name, version, license, author } = fs.readJsonSync(join(folder, 'package.json'));
  const file = fs.readdirSync(folder).find((entry) => /^(licen[cs]e|copying)/i.test(entry));
  const text = file
    ? fs.readFileSync(join(folder, file), 'utf8').trim()
    : `By ${author?.name ?? author}. The package names its licence and ships no copy of the text.`;
  return `## ${name} ${version} (${license})\n\n${text}\n`;
}
