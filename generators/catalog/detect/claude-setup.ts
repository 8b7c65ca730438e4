import { CONFIG_FOLDER } from '../../claude/folders.ts';
import { parseSkill } from '../../claude/skills.ts';
import { Folder } from '../../repo/folder.ts';
import type { Repo } from '../../repo/repo.ts';
import { mapAt } from '../../shared/values.ts';
import { startCheckSkill } from '../../wiring/start-check.ts';

const SKILLS = `${CONFIG_FOLDER}/skills`;

/** The project's skills that an agent can preload. */
export function skills(repo: Repo): { name: string; description: string }[] {
  return repo.names(SKILLS).flatMap((name) => {
    const file = `${SKILLS}/${name}/SKILL.md`;
    if (!repo.isFile(file)) return [];
    const { fields, isUserOnly } = parseSkill(repo.text(file));
    // The start check is added with the guard, so it is not offered.
    if (isUserOnly || name === startCheckSkill('project')) return [];
    return [{ name, description: String(fields.description ?? '').trim() }];
  });
}

export function mcpServers(repo: Repo): string[] {
  return Object.keys(mapAt(new Folder(repo, '').json('.mcp.json'), 'mcpServers'));
}
