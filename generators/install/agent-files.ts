import { loadAgent, MAX_FILE_BYTES } from '../claude/loader.ts';
import { toolList } from '../claude/tools.ts';
import { adoptedFolders, type Lock } from '../lock/lock.ts';
import { Disk } from '../shared/disk.ts';
import type { Plan } from '../shared/plan/plan.ts';
import { walk } from '../shared/walk.ts';
import { hasStartCheck } from '../wiring/start-check.ts';
import { agentsFolder, type Target } from '../wiring/target.ts';

/** An agent file in a target, whoever wrote it. */
export interface PresentAgent {
  file: string;
  text: string;
  /** Undefined if it does not load. */
  name: string | undefined;
  /** The paths under `hooks/` that its hooks name. */
  hookPaths: string[];
  skills: string[];
  hasStartCheck: boolean;
}

/** The folders in which the agents of these records lie. */
export function listAgentFolders(target: Target, records: Lock['agents']): string[] {
  return [agentsFolder(target), ...adoptedFolders(target, records).map(({ folder }) => folder)];
}

/** The agent files of a target with these records, as they would be after `planned`. */
export function presentAgents(
  target: Target,
  records: Lock['agents'],
  planned: Plan = [],
): PresentAgent[] {
  return readAgentFiles(new Disk(planned), listAgentFolders(target, records)).map(
    ({ file, text }) => {
      const agent = loadAgent(text);
      return {
        file,
        text,
        skills: toolList(agent.fields.skills),
        name: agent.loads ? agent.name : undefined,
        hookPaths: hookPathsIn(JSON.stringify(agent.fields.hooks ?? '')),
        hasStartCheck: hasStartCheck(agent.fields.skills, target.kind),
      };
    },
  );
}

/** The Markdown files in these folders. One that several links lead to comes once. */
export function readAgentFiles(disk: Disk, folders: string[]): { file: string; text: string }[] {
  const files = [];
  const seen = new Set<string>();
  for (const { path, realPath } of folders.flatMap((folder) => walk(disk, folder, () => true))) {
    if (!path.endsWith('.md') || seen.has(realPath)) continue;
    seen.add(realPath);
    const content = disk.read(path, MAX_FILE_BYTES);
    if (!('failure' in content)) files.push({ file: path, text: content.text });
  }
  return files;
}

/** The paths under `hooks/` in JSON text, which doubles the backslashes of a Windows path. */
export function hookPathsIn(json: string): string[] {
  return json.replaceAll('\\\\', '/').match(/\bhooks(\/[\w.-]+)+/g) ?? [];
}
