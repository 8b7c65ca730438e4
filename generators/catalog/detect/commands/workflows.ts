import { posix } from 'node:path';
import { Folder, mapAt, stringsAt } from '../folder.ts';
import type { Repo } from '../repo.ts';

const WORKFLOWS = '.github/workflows';

export interface WorkflowCommand {
  folder: string;
  command: string;
}

/** The lines of GitHub workflows that would also run outside CI, since they use no variable. */
export function workflowCommands(repo: Repo): WorkflowCommand[] {
  const workflows = new Folder(repo, WORKFLOWS);
  const found: WorkflowCommand[] = [];
  for (const file of workflows.find(/\.ya?ml$/)) {
    const workflow = workflows.yaml(file);
    for (const job of Object.values(mapAt(workflow, 'jobs'))) {
      for (const step of [mapAt(job).steps].flat()) {
        const [folder = '.'] = [
          ...stringsAt(step, 'working-directory'),
          ...stringsAt(job, 'defaults', 'run', 'working-directory'),
          ...stringsAt(workflow, 'defaults', 'run', 'working-directory'),
        ];
        found.push(...commandsOf(stringsAt(step, 'run').join('\n'), folder));
      }
    }
  }
  const folders = repo.folders();
  return found.filter(({ folder }) => folders.includes(folder));
}

function commandsOf(script: string, start: string): WorkflowCommand[] {
  const found: WorkflowCommand[] = [];
  let folder = start;
  for (const line of script.replace(/\s*\\\n\s*/g, ' ').split(/\n|&&/)) {
    const command = line.replace(/(^|\s)#.*/, '').trim();
    const moved = /^cd ["']?([^"']+)/.exec(command)?.[1];
    if (moved) folder = posix.join(folder, moved);
    else if (!/[$`|;<>&\\]/.test(command))
      found.push({ folder: posix.normalize(folder).replace(/^\.\/?$|\/$/, ''), command });
  }
  return found;
}
