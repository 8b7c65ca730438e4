import { join, resolve } from 'node:path';
import fs from 'fs-extra';
import { packagePath } from '../shared/paths.ts';
import { groupBy, onOneLine } from '../shared/values.ts';

const PACKAGE_FOLDER = /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/;

const COPYRIGHT_LINE = /^(?:Copyright\b.*\d{4}|Copyright \(c\)).*\n+/gim;

interface Notice {
  heading: string;
  copyright: string;
  terms: string;
}

/** The notices of the packages that these files come from. Terms that they share stand once. */
export function licencesOf(files: string[]): string {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = [...folders].map((folder) => readNotice(resolve(packagePath(), folder)));
  notices.sort((one, other) => one.heading.localeCompare(other.heading, 'en'));
  const sections = [...groupBy(notices, ({ terms }) => onOneLine(terms)).values()].map((group) => {
    const holders = group.map(({ heading, copyright }) => `${heading}\n\n${copyright}`);
    return `${holders.join('\n')}\n### Terms for the above\n\n${group[0]?.terms}\n`;
  });
  return `# Third-party licences\n\nThis package bundles the following.\n\n${sections.join('\n---\n\n')}`;
}

function readNotice(folder: string): Notice {
  const { name, version, license, author } = fs.readJsonSync(join(folder, 'package.json'));
  const file = fs.readdirSync(folder).find((entry) => /^(licen[cs]e|copying)/i.test(entry));
  const text = file
    ? fs.readFileSync(join(folder, file), 'utf8').trim()
    : `By ${author?.name ?? author}. The package names its licence and ships no copy of the text.`;
  return {
    heading: `## ${name} ${version} (${license})`,
    copyright: (text.match(COPYRIGHT_LINE) ?? []).join(''),
    terms: text.replace(COPYRIGHT_LINE, ''),
  };
}
