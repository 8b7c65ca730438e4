import { CONFIG_FOLDER } from '../../claude/folders.ts';
import { readFrontmatter, splitFrontmatter } from '../../claude/frontmatter.ts';
import { behaviourOf } from '../../claude/versions.ts';
import { startCheckSkill } from '../../wiring/start-check.ts';
import { Folder, mapAt } from './folder.ts';
import type { Repo } from './repo.ts';

const SKILLS = `${CONFIG_FOLDER}/skills`;

/** The project's skills that an agent can preload. */
export function skills(repo: Repo): { name: string; description: string }[] {
  return repo.names(SKILLS).flatMap((name) => {
    const file = `${SKILLS}/${name}/SKILL.md`;
    if (!repo.isFile(file)) return [];
    const frontmatter = splitFrontmatter(repo.text(file))?.frontmatter ?? '';
    const { fields = {} } = readFrontmatter(frontmatter, behaviourOf());
    // Claude Code does not preload the first kind, and our start check comes with the guard.
    const isUnusable =
      String(fields['disable-model-invocation']) === 'true' || name === startCheckSkill('project');
    return isUnusable ? [] : [{ name, description: String(fields.description ?? '').trim() }];
  });
}

export function mcpServers(repo: Repo): string[] {
  return Object.keys(mapAt(new Folder(repo, '').json('.mcp.json'), 'mcpServers'));
}
