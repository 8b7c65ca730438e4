// The files that go with an agent: its skills, and the scripts of its hook.

import { basename, dirname, join, parse, sep } from 'node:path';
import fs from 'fs-extra';
import { type Skill, skillsIn } from '../../claude/skills.ts';
import { UserError } from '../../shared/errors.ts';
import { findIgnored, findPrivateFiles } from '../../shared/git.ts';
import { displayPath, isWithin } from '../../shared/paths.ts';
import { encodeContent, normalized } from '../../shared/read.ts';
import { type Found, INSTALLED_FOLDERS, walk } from '../../shared/walk.ts';
import { GUARD_FOLDER } from '../../wiring/files.ts';
import type { ExportedFile, ExportedFiles } from './agent.ts';
import type { ExportSource } from './source.ts';

const MAX_FILE_BYTES = 16 * 1024 * 1024;
/** Other files stay as they were saved, since a batch file needs its CRLF and a table its BOM. */
const NEEDS_LF = /\.(?:md|sh)$/;

interface Copy {
  files: ExportedFiles;
  /** The files that stay behind, from the source's root. */
  leftOut: string[];
}

export interface SkillCopy extends Copy {
  /** The name of its folder in the export. */
  name: string;
}

/** Finds the skills of a source by any name that they go by. */
export function skillFinder({
  disk,
  skillFolders,
}: ExportSource): (name: string) => Skill | undefined {
  const skills = skillFolders.flatMap((folder) => skillsIn(disk, folder));
  return (name) => skills.find(({ names, isUserOnly }) => names.includes(name) && !isUserOnly);
}

/** Undefined if git ignores the skill itself. */
export async function copySkill(
  source: ExportSource,
  skill: Skill,
): Promise<SkillCopy | undefined> {
  const { disk, root } = source;
  const name = String(skill.names[0]).replaceAll(':', '-');
  const realRoot = disk.realPath(root);
  if (!isWithin(disk.realPath(skill.file), realRoot)) {
    throw new UserError(
      `The skill "${name}" is a link to a place outside ${root}.`,
      'Copy it in if it is meant to be shared, or take it out of the agent\'s "skills".',
    );
  }
  if (await isIgnored(source, skill.file)) return undefined;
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
  const found = walk(disk, folder, enters);
  const staying = await findPrivate(source, skill.file, found);
  for (const { path } of found) {
    if (staying.has(path)) {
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
export async function copyScripts(source: ExportSource, script: string): Promise<Copy> {
  const { disk, target, root } = source;
  const hooks = join(target.folder, 'hooks');
  const main = join(target.folder, script);
  if (!isWithin(main, hooks)) {
    const message = `The hook script ${main} lies outside ${hooks}.`;
    throw new UserError(message, "Move it there, and correct the agent's .hook file.");
  }
  const enters = (folder: string): boolean =>
    folder !== join(target.folder, GUARD_FOLDER) && !INSTALLED_FOLDERS.includes(basename(folder));
  const found = walk(disk, hooks, enters);
  const staying = await findPrivate(source, main, found);
  if (await isIgnored(source, main)) {
    throw new UserError(
      `Nothing was written. git ignores ${displayPath(main, root)}, and its agent needs it as a guard.`,
      'If it is meant to be shared, track it with `git add --force`. Or name the other agents.',
    );
  }
  const neighbours = found.map(({ path }) => path);
  const installedWith = neighbours.filter(
    (path) => dirname(main) !== hooks && isWithin(path, dirname(main)),
  );

  const copy: Copy = { files: {}, leftOut: [] };
  const wanted = new Set([main, ...installedWith]);
  for (const path of wanted) {
    if (path !== main && staying.has(path)) {
      copy.leftOut.push(displayPath(path, root));
      continue;
    }
    const file = readExported(source, path);
    copy.files[displayPath(path, target.folder)] = file;
    const text = normalized(file.text);
    for (const other of neighbours) if (names(text, other)) wanted.add(other);
  }
  return copy;
}

/** The paths that stay behind: what git ignores, what is private, and links out of the source. */
async function findPrivate(
  source: ExportSource,
  main: string,
  found: Found[],
): Promise<Set<string>> {
  const { disk, isFetched } = source;
  const root = disk.realPath(source.root);
  const isOutside = (realPath: string): boolean =>
    !isWithin(realPath, root) || realPath.slice(root.length).includes(`${sep}.git${sep}`);
  // A template's scripts exist only in the plan, and its entry names each of them.
  const onDisk = found.filter(({ path, obstacle }) => obstacle || fs.existsSync(path));
  const inside = onDisk.map(({ realPath }) => realPath).filter((path) => !isOutside(path));
  const own = await findPrivateFiles(disk.realPath(main), inside, { root, isFetched });
  const staying = onDisk.filter(
    ({ realPath, obstacle }) => obstacle || isOutside(realPath) || own.includes(realPath),
  );
  return new Set(staying.map(({ path }) => path));
}

async function isIgnored({ disk, isFetched }: ExportSource, path: string): Promise<boolean> {
  if (isFetched || !fs.existsSync(path)) return false;
  const ignored = await findIgnored([disk.realPath(path)]);
  return ignored.size > 0;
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
    throw new UserError(`${path} cannot be exported: ${cause}.`, 'Fix it, or move it away.');
  }
  const file = { text: encodeContent(content.bytes), origin: disk.realPath(path) };
  const isScript = normalized(file.text).startsWith('#!');
  if (isScript || NEEDS_LF.test(path)) file.text = normalized(file.text);
  // Windows calls every file executable.
  const hasMode = process.platform !== 'win32' && disk.isExecutable(path);
  return { ...file, executable: isScript || hasMode };
}
