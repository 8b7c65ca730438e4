import { basename, join, relative, resolve, sep } from 'node:path';
import type { Disk } from '../shared/disk.ts';
import { splitAtSpaces, type Values } from '../shared/values.ts';
import { namesIn, walk } from '../shared/walk.ts';
import { type Fields, readFrontmatter, splitFrontmatter } from './frontmatter.ts';
import { behaviourOf } from './versions.ts';

/** Skills that come with Claude Code. A test holds that the real one lists no others. */
export const BUNDLED_SKILLS =
  splitAtSpaces(`batch claude-api code-review dataviz debug deep-research doctor
  fewer-permission-prompts init loop plugin-authoring review run run-skill-generator
  security-review simplify update-config verify workflow-authoring`);

/** A skill or a slash command, which Claude Code treats alike. */
export interface Skill {
  file: string;
  text: string;
  /** Each name under which an agent's `skills` finds it. */
  names: string[];
  /** It has `disable-model-invocation`, so no agent can preload it. */
  isUserOnly: boolean;
}

type SkillFile = Pick<Skill, 'file' | 'names'>;

/** The skills and commands of a `.claude` folder, or of a plugin, whose manifest may add places. */
export function skillsIn(disk: Disk, folder: string, manifest: Values = {}): Skill[] {
  return skillFiles(disk, folder, manifest).flatMap((found) => readSkill(disk, found) ?? []);
}

/** Where those skills would lie. A folder may lack its SKILL.md. */
export function skillFiles(disk: Disk, folder: string, manifest: Values): SkillFile[] {
  const placesOf = (key: string): string[] => {
    const listed = [manifest[key]].flat().filter((place) => typeof place === 'string');
    return [...new Set([key, ...listed].map((place) => resolve(folder, place)))];
  };
  return [
    ...placesOf('skills').flatMap((place) =>
      skillsAt(disk, place, place !== join(folder, 'skills')),
    ),
    ...placesOf('commands').flatMap((place) => commandsAt(disk, place)),
  ];
}

/** A place that a plugin's manifest lists may be a skill's own folder. */
function skillsAt(disk: Disk, place: string, isListed: boolean): SkillFile[] {
  if (disk.kind(place) !== 'folder') return [];
  const folders = namesIn(disk, place).map((name) => join(place, name));
  if (isListed) folders.push(place);
  return folders.map((folder) => ({ file: join(folder, 'SKILL.md'), names: [basename(folder)] }));
}

function commandsAt(disk: Disk, place: string): SkillFile[] {
  if (disk.kind(place) === 'file') return [{ file: place, names: [basename(place, '.md')] }];
  const files = walk(disk, place, () => true).filter(({ path }) => path.endsWith('.md'));
  return files.map(({ path }) => {
    const fullName = relative(place, path).slice(0, -'.md'.length).replaceAll(sep, ':');
    return { file: path, names: [fullName, basename(path, '.md')] };
  });
}

function readSkill(disk: Disk, { file, names }: SkillFile): Skill | undefined {
  const text = disk.text(file);
  if (text === undefined) return undefined;
  const { fields, isUserOnly } = parseSkill(text);
  return {
    file,
    text,
    names: typeof fields.name === 'string' ? [...names, fields.name] : names,
    isUserOnly,
  };
}

export function parseSkill(text: string): { fields: Fields; isUserOnly: boolean } {
  const { fields = {} } = readFrontmatter(splitFrontmatter(text)?.frontmatter ?? '', behaviourOf());
  return { fields, isUserOnly: String(fields['disable-model-invocation']) === 'true' };
}

/** The commands that run as a skill loads: !`command`, and each block fenced with ```!. */
export function inlineCommands(text: string): string[] {
  const found = text.matchAll(/(?<!\S)!`([^`]+)`|```!\s*\n(.*?)```/gs);
  return [...found].map(([, inline, block = '']) => (inline ?? block).trim());
}
