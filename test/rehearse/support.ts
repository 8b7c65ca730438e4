import * as assert from 'uvu/assert';
import { NEWEST_CLAUDE } from '../support/claude.ts';

/** Gives the exit status, the JSON, and the agents' reports by name. */
export function rehearse(repo, args = [], { claude = NEWEST_CLAUDE, ...options } = {}) {
  const { status, json, stderr } = repo.run(
    ['rehearse', ...args, '--claude', claude.path, '--json'],
    options,
  );
  assert.ok(json.agents, JSON.stringify(json));
  return {
    status,
    json,
    stderr,
    agents: Object.fromEntries(json.agents.map((agent) => [agent.name, agent])),
  };
}

export function agentFile(name, fields = {}) {
  const lines = Object.entries({ name, description: 'Works', ...fields }).map(
    ([key, value]) => `${key}: ${JSON.stringify(value)}`,
  );
  return { [`.claude/agents/${name}.md`]: `---\n${lines.join('\n')}\n---\nYou are ${name}.\n` };
}

export function hookedFile(name, handler, fields = {}) {
  const hooks = { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', ...handler }] }] };
  return agentFile(name, { tools: 'Bash', hooks, ...fields });
}

export function forbiddenCalls({ hook }) {
  return hook.launches.map(({ forbidden }) => forbidden);
}

export function statuses({ agents }) {
  return Object.fromEntries(Object.values(agents).map(({ name, status }) => [name, status]));
}
