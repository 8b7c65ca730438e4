import { basename, dirname, join } from 'node:path';
import { projectConfigFolder } from '../claude/folders.ts';
import { type Skill, skillsIn } from '../claude/skills.ts';
import { toolList } from '../claude/tools.ts';
import { SKILL_PATH } from '../lock/lock.ts';
import { Disk } from '../shared/disk.ts';
import { UserError } from '../shared/errors.ts';
import { findPrivateFiles } from '../shared/git.ts';
import { displayPath } from '../shared/paths.ts';
import { cached } from '../shared/values.ts';
import { withoutStartCheck } from '../wiring/start-check.ts';
import { BUILTIN } from './sources/address.ts';
import { readSourceContent, readSourceFile, type Source, sourceFiles } from './sources/source.ts';

/** By path from the target's folder. */
type Files = Record<string, string>;

/** A source's skills are listed, and each is read, once for all its agents. */
const cache = new Map<string, { skill: Skill; files?: Promise<Files> }[]>();

/** The files of those skills in an agent's `skills` field that its source has. */
export async function readPreloadedSkills(source: Source, skills: unknown): Promise<Files> {
  const files: Files = {};
  if (source.label === BUILTIN) return files;
  for (const name of toolList(withoutStartCheck(skills))) {
    const found = listSkills(source).find(({ skill }) => skill.names.includes(name));
    if (!found) continue;
    found.files ??= readSkill(source, dirname(found.skill.file));
    Object.assign(files, await found.files);
  }
  return files;
}

function listSkills({ folder }: Source): { skill: Skill; files?: Promise<Files> }[] {
  return cached(cache, folder, () =>
    [folder, projectConfigFolder(folder)]
      .flatMap((place) => skillsIn(new Disk(), place))
      .filter(({ file }) => basename(file) === 'SKILL.md')
      .map((skill) => ({ skill })),
  );
}

async function readSkill(source: Source, folder: string): Promise<Files> {
  const start = displayPath(folder, source.folder);
  const files: Files = {};
  for (const path of await withoutPrivate(source, start)) {
    const destination = `skills/${basename(folder)}${path.slice(start.length)}`;
    if (!SKILL_PATH.test(destination)) {
      throw new UserError(
        `${path} cannot be installed under that name.`,
        "Name the skill's folder with letters, digits and hyphens.",
      );
    }
    const read = basename(path) === 'SKILL.md' ? readSourceFile : readSourceContent;
    files[destination] = read(source, path) ?? '';
  }
  return files;
}

/** A folder on this disk can hold secrets that git ignores, and the lock would carry them off. */
async function withoutPrivate(source: Source, start: string): Promise<string[]> {
  const paths = sourceFiles(source, start);
  const disk = new Disk();
  const real = (path: string): string => disk.realPath(join(source.folder, path));
  // A link is private if it is so under its own name, or under that of its file.
  const spellings = (path: string): string[] => [
    join(real(dirname(path)), basename(path)),
    real(path),
  ];
  const place = { root: real('.'), isFetched: source.isFetched };
  const own = await findPrivateFiles(real(`${start}/SKILL.md`), paths.flatMap(spellings), place);
  return paths.filter((path) => !spellings(path).some((each) => own.includes(each)));
}
