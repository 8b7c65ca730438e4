// The files that go with an agent: its skills, and the scripts of its hook.

import { basename, dirname, join, parse, sep } from 'node:path';
import { type Skill, skillsIn } from '../../claude/skills.ts';
import { UserError } from '../../shared/errors.ts';
import { displayPath, isWithin } from '../../shared/paths.ts';
import { normalized } from '../../shared/read.ts';
import { INSTALLED_FOLDERS, walk } from '../../shared/walk.ts';
import { GUARD_FOLDER } from '../../wiring/files.ts';
import { type ExportedFile, type ExportedFiles, exportedFile } from './agent.ts';
import type { ExportSource } from './source.ts';

const MAX_FILE_BYTES = 16 * 1024 * 1024;
/** Other files stay as they were saved, since a batch file needs its CRLF and a table its BOM. */
const NEEDS_LF = /\.(?:md|sh)$/;
/** What belongs to one person's machine. */
const PRIVATE_FILE = /^\.(?:DS_Store|env(?!\.(?:example|sample)$)(?:\..*)?)$/;

export interface SkillCopy {
  /** The name of its folder in the export. */
  name: string;
  files: ExportedFiles;
  /** Its files that stay behind, from the source's root. */
  leftOut: string[];
}

/** Finds the skills of a source by any name that they go by. */
export function skillFinder({
  disk,
  skillFolders,
}: ExportSource): (name: string) => Skill | undefined {
  const skills = skillFolders.flatMap((folder) => skillsIn(disk, folder));
  return (name) => skills.find(({ names, isUserOnly }) => names.includes(name) && !isUserOnly);
}

export function copySkill(source: ExportSource, skill: Skill): SkillCopy {
  const { disk, root } = source;
  const name = String(skill.names[0]).replaceAll(':', '-');
  const realRoot = disk.realPath(root);
  if (!isWithin(disk.realPath(skill.file), realRoot)) {
    throw new UserError(
      `The skill "${name}" is a link to a place outside ${root}.`,
      'Copy it in if it is meant to be shared, or take it out of the agent\'s "skills".',
    );
  }
  const copy: SkillCopy = { name, files: {}, leftOut: [] };
  // A slash command is one file, and becomes a skill of its own.
  if (basename(skill.file) !== 'SKILL.md') {
    copy.files[`skills/${name}/SKILL.md`] = readExported(source, skill.file);
    return copy;
  }
  const folder = dirname(skill.file);
  const enters = (path: string): boolean => {
    const isInstalled = INSTALLED_FOLDERS.includes(basename(path));
    if (isInstalled) copy.leftOut.push(displayPath(path, root));
    return !isInstalled;
  };
  for (const { path, realPath, obstacle } of walk(disk, folder, enters)) {
    const isInside =
      isWithin(realPath, realRoot) && !realPath.slice(realRoot.length).includes(`${sep}.git${sep}`);
    if (obstacle || !isInside || PRIVATE_FILE.test(basename(realPath))) {
      copy.leftOut.push(displayPath(path, root));
    } else {
      copy.files[`skills/${name}/${displayPath(path, folder)}`] = readExported(source, path);
    }
  }
  return copy;
}

/**
 * A hook's script, the files that were installed with it, and those under hooks/ that they name.
 */
export function copyScripts(source: ExportSource, script: string): ExportedFiles {
  const { disk, target } = source;
  const hooks = join(target.folder, 'hooks');
  const main = join(target.folder, script);
  if (!isWithin(main, hooks)) {
    const message = `The hook script ${main} lies outside ${hooks}.`;
    throw new UserError(message, "Move it there, and correct the agent's .hook file.");
  }
  const enters = (folder: string): boolean =>
    folder !== join(target.folder, GUARD_FOLDER) && !INSTALLED_FOLDERS.includes(basename(folder));
  const neighbours = walk(disk, hooks, enters)
    .filter(({ path, obstacle }) => !obstacle && !PRIVATE_FILE.test(basename(path)))
    .map(({ path }) => path);
  const installedWith = neighbours.filter(
    (path) => dirname(main) !== hooks && isWithin(path, dirname(main)),
  );

  const files: ExportedFiles = {};
  const wanted = new Set([main, ...installedWith]);
  for (const path of wanted) {
    const file = readExported(source, path);
    files[displayPath(path, target.folder)] = file;
    const text = normalized(file.text);
    for (const other of neighbours) if (names(text, other)) wanted.add(other);
  }
  return files;
}

/** Whether a script holds a file's name, or loads it without its ending as Node and Python do. */
function names(script: string, file: string): boolean {
  const { base, name } = parse(file);
  const forms = [base, `/${name}'`, `/${name}"`, `import ${name}\n`, `from ${name} import`];
  return forms.some((form) => script.includes(form));
}

function readExported({ disk }: ExportSource, path: string): ExportedFile {
  const content = disk.readBytes(path, MAX_FILE_BYTES);
  if ('failure' in content) {
    const cause = content.failure === 'too-large' ? 'it is over 16 MiB' : content.failure;
    throw new UserError(`${path} cannot be exported: ${cause}.`, 'Mend it, or move it away.');
  }
  const file = { ...exportedFile(content.bytes), origin: disk.realPath(path) };
  const isScript = !file.binary && normalized(file.text).startsWith('#!');
  if (isScript || (!file.binary && NEEDS_LF.test(path))) file.text = normalized(file.text);
  // Windows calls every file executable.
  const hasMode = process.platform !== 'win32' && disk.isExecutable(path);
  return { ...file, executable: isScript || hasMode };
}
