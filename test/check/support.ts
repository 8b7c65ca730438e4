import { join } from 'node:path';
import fs from 'fs-extra';
import { stringify } from 'yaml';
import { inspect } from '../../generators/lint/inspect.ts';
import { frontmatterEntry, guardWiring } from '../../generators/wiring/entries.ts';
import { GUARD_SCRIPT, policyFile } from '../../generators/wiring/files.ts';
import { settingsChanges } from '../../generators/wiring/settings-plan.ts';
import { project } from '../support/project.ts';

export const A = '.claude/agents/a.md';
export const PLUGIN = { '.claude-plugin/plugin.json': '{"name":"kit"}' };

/** An agent about which there is nothing to say, apart from what `lines` add. */
export function agent(lines = 'tools: Read', name = 'a') {
  return `---\nname: ${name}\ndescription: Use after a change.\n${lines}\n---\nReport what you find.\n`;
}

export function described(text, more = 'tools: Read') {
  return `---\nname: a\ndescription: ${text}\n${more}\n---\nBody.\n`;
}

export function settings(values) {
  return { '.claude/settings.json': JSON.stringify(values) };
}

export function hooked(handler, { matcher = 'Bash', event = 'PreToolUse', tools = 'Bash' } = {}) {
  return agent(
    stringify({
      tools,
      hooks: { [event]: [{ matcher, hooks: [{ type: 'command', ...handler }] }] },
    }).trim(),
  );
}

/** A project without a real repository, which is quicker to make. */
export function repoWith(files) {
  const repo = project(files, { git: false });
  fs.ensureDirSync(repo.path('.git'));
  return repo;
}

export function inspected(repo, options = {}) {
  return inspect({ cwd: repo.root, env: repo.env, ...options });
}

export function rulesIn(repo, options) {
  return inspected(repo, options).findings.map(({ rule, severity }) => `${severity} ${rule}`);
}

/** The plan that installs a read-only agent as create-subagent wires it. */
export function guardedPlan(scope, name = 'a') {
  const wiring = guardWiring(name, scope.kind, 'read-only');
  const frontmatter = stringify(
    { tools: 'Read, Bash', hooks: { PreToolUse: [frontmatterEntry(wiring)] } },
    { lineWidth: 0 },
  );
  const files = {
    [GUARD_SCRIPT]: '// The guard.\n',
    [policyFile(name)]: '{ "version": 1, "kind": "read-only", "allow": [] }\n',
    [`agents/${name}.md`]: agent(frontmatter.trim(), name).replace(
      'Use after',
      'A read-only review. Use after',
    ),
  };
  const created = Object.entries(files).map(([path, after]) => ({
    path: join(scope.folder, path),
    before: undefined,
    after,
  }));
  return [...settingsChanges(scope, new Map([[name, wiring]])), ...created];
}
