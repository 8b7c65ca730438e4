// `guard.cjs --tool NAME`: a hook or plugin of another coding tool asks about an exported agent.
import path from 'node:path';
import { refuse } from '../refusal.ts';
import { codex } from '../tools/codex.ts';
import type { Dialect } from '../tools/dialect.ts';
import {
  checkFileReading,
  checkLimits,
  type Limits,
  mayUse,
  TOOL_RECORD,
} from '../tools/limits.ts';
import { opencode } from '../tools/opencode.ts';
import { readJson } from './files.ts';
import { judgeTranslated, TELL_USER } from './judge.ts';
import type { HookCall } from './protocol.ts';

/** Each tool keeps its files in a folder of its name, after a dot. */
const DIALECTS = new Map<string, Dialect>(Object.entries({ codex, opencode }));
const USE_WSL = 'Stop, and tell the user to run this tool in WSL.';
const JUDGED_BY_POLICY = ['Bash', 'Write'];

/** Throws a Refusal if the call may not run. `folder` is the target's. */
export function judgeExported(call: HookCall, toolName: string, folder: string): undefined {
  const { agent, tool = '', input = {} } = call;
  if (agent === undefined) return;
  const dialect =
    DIALECTS.get(toolName) ?? refuse(`the guard does not know ${toolName}`, TELL_USER);
  const root = path.dirname(folder);
  const file = path.join(root, `.${toolName}`, TOOL_RECORD);
  const record = readJson<{ agents: Record<string, Limits> }>(file);
  if (!record.agents) refuse(`${file} is missing or damaged`, TELL_USER);
  const agents = new Map(Object.entries(record.agents));
  const limits = agents.get(agent);
  if (!limits) return;

  // Otherwise a command's working folder would decide which project it is judged in.
  process.env.CLAUDE_PROJECT_DIR = root;
  const cwd = call.cwd ?? root;
  const readsWithShell =
    dialect.readsWithShell && !mayUse(limits, 'Bash') && mayUse(limits, 'Read');
  for (const each of dialect.translate(tool, input, cwd)) {
    if (each.tool === 'PowerShell') {
      // There is no telling what it does, so only an agent with an open shell may use it.
      if (limits.guarded || !mayUse(limits, 'Bash'))
        refuse('the guard cannot read PowerShell', USE_WSL);
    } else if (each.tool === 'Bash' && readsWithShell) {
      checkFileReading(String(each.input.command), cwd);
    } else {
      checkLimits(each, limits, agents);
      const isJudged = limits.guarded && JUDGED_BY_POLICY.includes(each.tool);
      if (isJudged) judgeTranslated({ ...call, dialect }, each, agent, folder);
    }
  }
}
