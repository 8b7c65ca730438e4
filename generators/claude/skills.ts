import { basename, join, relative, sep } from 'node:path';
import type { Disk } from '../shared/disk.ts';
import { entriesOf, walk } from '../shared/walk.ts';
import { readFrontmatter, splitFrontmatter } from './frontmatter.ts';
import { behaviourOf } from './versions.ts';

/** Skills that come with Claude Code. A test holds that the real one lists no others. */
export const BUNDLED_SKILLS = `batch claude-api code-review dataviz debug deep-research doctor
  fewer-permission-prompts init loop plugin-authoring review run run-skill-generator
  security-review simplify update-config verify workflow-authoring`.split(/\s+/);

/** A skill or a slash command, which Claude Code treats alike. */
export interface Skill {
  file: string;
  text: string;
  /** Each name under which an agent's `skills` finds it. */
  names: string[];
  /** It has `disable-model-invocation`, so no agent can preload it. */
  isUserOnly: boolean;
}

/** The skills and commands of a `.claude` folder or a plugin. */
export function skillsIn(disk: Disk, folder: string): Skill[] {
  const skills: Skill[] = [];
  const skillsFolder = join(folder, 'skills');
  const names = disk.kind(skillsFolder) === 'folder' ? entriesOf(disk, skillsFolder)?.keys() : [];
  for (const name of names ?? []) {
    const skill = readSkill(disk, join(skillsFolder, name, 'SKILL.md'), [name]);
    if (skill) skills.push(skill);
  }
  const commandsFolder = join(folder, 'commands');
  for (const { path } of walk(disk, commandsFolder, () => true)) {
    if (!path.endsWith('.md')) continue;
    const fullName = relative(commandsFolder, path).slice(0, -'.md'.length).replaceAll(sep, ':');
    const command = readSkill(disk, path, [fullName, basename(path, '.md')]);
    if (command) skills.push(command);
  }
  return skills;
}

function readSkill(disk: Disk, file: string, names: string[]): Skill | undefined {
  const text = disk.text(file);
  if (text === undefined) return undefined;
  const { fields = {} } = readFrontmatter(splitFrontmatter(text)?.frontmatter ?? '', behaviourOf());
  return {
    file,
    text,
    names: typeof fields.name === 'string' ? [...names, fields.name] : names,
    isUserOnly: String(fields['disable-model-invocation']) === 'true',
  };
}
