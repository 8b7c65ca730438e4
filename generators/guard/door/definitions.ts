// Finds the files that define an agent. The guard has no YAML parser, so it reads single lines.
import fs from 'node:fs';
import path from 'node:path';
import { foldersUpFrom, realPath } from '../project.ts';
import { attempt, configFolder, listFolder, readFile } from './files.ts';
import { bareName, MARK } from './names.ts';

const NAME_LINE = /^["']?name["']?[ \t]*:\s*(?:[>|][-+]?\s+)?(.*)/m;
const START_CHECK_LINE = /^(skills:| *- ).*subagent-guard(-user)?([^a-z/-]|$)/m;

/** Whether the agent's frontmatter holds our hook or the start check. */
export function namesGuard(agent: string, folder: string): boolean {
  return findDefinitions(bareName(agent), folder).some(
    (frontmatter) => frontmatter.includes(MARK) || START_CHECK_LINE.test(frontmatter),
  );
}

/** A project's agent takes the place of the user's agent of the same name. */
export function isReplacedInProject(agent: string): boolean {
  const launchFolder = path.resolve(process.env.CLAUDE_PROJECT_DIR ?? '.');
  const userFolder = realPath(configFolder());
  for (const root of foldersUpFrom(launchFolder)) {
    const folder = path.join(root, '.claude');
    if (realPath(folder) === userFolder) break;
    if (findDefinitions(agent, folder).length > 0) return true;
    if (fs.existsSync(path.join(root, '.git'))) break;
  }
  return false;
}

/** The frontmatter of each file below `folder`/agents that has this name. */
function findDefinitions(agent: string, folder: string): string[] {
  const files = listMarkdown(path.join(folder, 'agents'), new Set());
  const frontmatters = files.map((file) => readFile(file).split(/^\uFEFF?---/m, 2)[1] ?? '');
  return frontmatters.filter((frontmatter) => readName(frontmatter) === agent);
}

/** Follows links, as Claude Code does. `seen` ends a loop of them. */
function listMarkdown(file: string, seen: Set<string>): string[] {
  const stats = attempt(() => fs.statSync(file));
  if (!stats?.isDirectory()) return stats?.isFile() && file.endsWith('.md') ? [file] : [];
  const real = realPath(file);
  if (seen.has(real)) return [];
  seen.add(real);
  return listFolder(file).flatMap((entry) => listMarkdown(entry, seen));
}

function readName(frontmatter: string): string | undefined {
  const value = NAME_LINE.exec(frontmatter)?.[1] ?? '';
  const doubleQuoted = /^"(?:[^"\\]|\\.)*"/.exec(value)?.[0];
  if (doubleQuoted) return attempt(() => JSON.parse(doubleQuoted));
  const singleQuoted = /^'((?:[^']|'')*)'/.exec(value)?.[1];
  return singleQuoted?.replaceAll("''", "'") ?? value.replace(/\s#.*/, '').trim();
}
