import fs from 'fs-extra';
import { create, edit } from '../support/expect.ts';
import { project, snapshot } from '../support/project.ts';
import { LOCAL } from './support.ts';

const PLAIN =
  '---\nname: plain\ndescription: Explains the subagent-guard folder\ntools: Bash\n---\nWork.\n';

let generated;

function generate() {
  const repo = project({ 'src/a.txt': '', 'docs/a.md': '', '.claude/agents/plain.md': PLAIN });
  create(repo, 'reviewer');
  create(repo, 'docs-writer');
  create(repo, 'reviewer', '--name', 'stubbed', '--hook', 'stub');
  create(repo, 'reviewer', '--name', 'risky', '--no-start-check');
  edit(repo, '.claude/hooks/stubbed.cjs', 'BLOCKED = [', 'BLOCKED = [/touch/, ');
  return snapshot(repo.root);
}

/** Holds reviewer, docs-writer, `stubbed`, `risky` (no start check) and `plain` (no guard). */
export function wiredRepo() {
  generated ??= generate();
  return project(generated, { name: "my repo's copy" });
}

export function freshClone() {
  const repo = wiredRepo();
  fs.removeSync(repo.path(LOCAL));
  fs.removeSync(repo.path('.claude/.gitignore'));
  return repo;
}

/** A copy of the reviewer's file that differs only in its name. */
export function copyReviewer(repo, name, file = `${name}.md`) {
  const text = repo.read('.claude/agents/reviewer.md');
  const renamed = text.replace('name: reviewer', `name: ${JSON.stringify(name)}`);
  repo.write({ [`.claude/agents/${file}`]: renamed });
}
