/** @format */
/* eslint-disable */
/* eslint max-lines: ["warn", 1] */
// biome-ignore-all format: generated
// cspell:disable

// Written by create-subagent (MIT licence), and replaced on update.
// Before each tool call of an exported agent, this asks the guard in .claude/hooks.

// prettier-ignore
export const SubagentGuard = async ({ directory }) => {
  const { spawnSync } = await import('node:child_process');
  const { readFileSync } = await import('node:fs');
  const guard = `${import.meta.dirname}/../../.claude/hooks/subagent-guard/guard.cjs`;
  const record = readFileSync(`${import.meta.dirname}/../subagents.lock.json`, 'utf8');
  const agents = new Map(Object.entries(JSON.parse(record.trim()).agents));
  const agentOfSession = new Map();
  return {
    // An agent's file denies the tools that need the guard, so it lacks them without this plugin.
    config: async (config) => {
      for (const [name, { unlocks = [] }] of agents) {
        for (const permission of unlocks) delete config.agent?.[name]?.permission?.[permission];
      }
    },
    // A tool call names only its session.
    'chat.params': async ({ sessionID, message }) => {
      agentOfSession.set(sessionID, message.agent);
    },
    'tool.execute.before': async ({ tool, sessionID }, { args }) => {
      const agent = agentOfSession.get(sessionID);
      if (!agents.has(agent)) return;
      const call = { agent_type: agent, cwd: directory, tool_name: tool, tool_input: args ?? {} };
      const options = { input: JSON.stringify(call), encoding: 'utf8' };
      const { status, stderr } = spawnSync('node', [guard, '--tool', 'opencode'], options);
      if (status === 0) return;
      throw new Error(stderr || 'Refused: the guard needs node, which is not on the PATH.');
    },
  };
};
