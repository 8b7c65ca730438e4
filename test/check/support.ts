import { join } from 'node:path';
import fs from 'fs-extra';
import { stringify } from 'yaml';
import { inspect } from '../../generators/check/inspect.ts';
import { policyFile } from '../../generators/wiring/files.ts';
import { agentEntry } from '../../generators/wiring/hook-entries.ts';
import { planSettings } from '../../generators/wiring/settings-plan.ts';
import { sharedFiles } from '../../generators/wiring/shared-files.ts';
import { withStartCheck } from '../../generators/wiring/start-check.ts';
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
export function guardedPlan(target, name = 'a') {
  const fields = {
    tools: 'Read, Bash',
    skills: withStartCheck(undefined, target.kind),
    hooks: { PreToolUse: [agentEntry(target.kind, name)] },
  };
  const text = agent(stringify(fields, { lineWidth: 0 }).trim(), name);
  const files = {
    ...sharedFiles(target.kind),
    [policyFile(name)]: '{ "version": 2 }\n',
    [`agents/${name}.md`]: text.replace('Use after', 'A read-only review. Use after'),
  };
  const created = Object.entries(files).map(([path, after]) => ({
    path: join(target.folder, path),
    before: undefined,
    after,
  }));
  return [...planSettings(target, { entries: 'add' }), ...created];
}
