import { posix } from 'node:path';
import { Folder } from '../../../repo/folder.ts';
import type { Repo } from '../../../repo/repo.ts';
import { mapAt, stringsAt } from '../../../shared/values.ts';

const WORKFLOWS = '.github/workflows';

interface WorkflowLine {
  line: string;
  folder: Folder;
}

/** The plain commands of GitHub workflows. One with a variable or a pipe may only work in CI. */
export function workflowLines(repo: Repo): WorkflowLine[] {
  const folders = new Map(repo.folders().map((path) => [path, new Folder(repo, path)]));
  const found: WorkflowLine[] = [];
  for (const { script, start } of readSteps(repo)) {
    let path = start;
    for (const part of script.replace(/\s*\\\n\s*/g, ' ').split(/\n|&&/)) {
      const line = part.replace(/(^|\s)#.*/, '').trim();
      path = posix.join(path, /^cd ["']?([^"']+)/.exec(line)?.[1] ?? '.');
      const folder = folders.get(path.replace(/^\.\/?$|\/$/, ''));
      if (folder && !/[$`|;<>&\\]/.test(line)) found.push({ line, folder });
    }
  }
  return found;
}

function* readSteps(repo: Repo): Iterable<{ script: string; start: string }> {
  const workflows = new Folder(repo, WORKFLOWS);
  for (const file of workflows.find(/\.ya?ml$/)) {
    const workflow = workflows.yaml(file);
    for (const job of Object.values(mapAt(workflow, 'jobs'))) {
      for (const step of [mapAt(job).steps].flat()) {
        const [start = '.'] = [
          ...stringsAt(step, 'working-directory'),
          ...stringsAt(job, 'defaults', 'run', 'working-directory'),
          ...stringsAt(workflow, 'defaults', 'run', 'working-directory'),
        ];
        yield { script: stringsAt(step, 'run').join('\n'), start };
      }
    }
  }
}
