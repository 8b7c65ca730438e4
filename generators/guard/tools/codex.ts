import path from 'node:path';
import { type Dialect, patchCalls, shellCall, type ToolCall } from './dialect.ts';

/** A tool's name starts with its namespace, if it has one. These only wait, plan or look up. */
const HARMLESS =
  /^(?:(?:collaboration|multi_agent_v1)?(?:wait_agent|list_agents)|clock\w+|update_plan|(?:create|get|update)_goal|tool_search|list_agent_models|wait)$/;
const REACHES_AGENT =
  /^(?:collaboration|multi_agent_v1)?(?:(?:spawn|resume|close|interrupt)_agent|send_(?:message|input)|followup_task)$/;
/** The one form in which the shell can do nothing but apply the patch. */
const SHELL_PATCH =
  /^(?:cd (?<folder>\w[\w./-]*) && )?apply_patch <<\s?(?<quote>['"])(?<end>\w+)\k<quote>\n(?<patch>.*?)\n\k<end>(?=\n|$)(?<rest>.*)$/s;

export const codex: Dialect = {
  translate(tool, input, cwd) {
    if (tool === 'Bash') return translateCommand(input.command, cwd);
    if (tool === 'apply_patch') return patchCalls(input.command);
    if (tool === 'view_image') return [{ tool: 'Read', input }];
    if (/^web_?(?:run|search)$/.test(tool)) return [{ tool: 'WebSearch', input }];
    if (tool.includes('_mcp_resource')) return [{ tool: `mcp__${input.server}__resources`, input }];
    if (REACHES_AGENT.test(tool)) {
      const started = tool.endsWith('spawn_agent') ? input.agent_type : undefined;
      return [{ tool: 'Agent', input: { subagent_type: started } }];
    }
    return HARMLESS.test(tool) ? [] : [{ tool, input }];
  },
  // No hook sees what `write_stdin` types, and a pager or an editor runs what is typed into it.
  deny: 'apply_patch applypatch less more most man info vi vim nvim view ex ed nano emacs'
    .split(' ')
    .map((program) => `${program} *`),
  readsWithShell: true,
};

function translateCommand(command: unknown, cwd: string): ToolCall[] {
  const { folder = '', patch, rest = '' } = SHELL_PATCH.exec(String(command))?.groups ?? {};
  // Otherwise the first line could be the delimiter, and the shell would run the lines after it.
  const isPatch = patch?.startsWith('*** Begin Patch') && rest.trim() === '';
  return isPatch ? patchCalls(patch, path.resolve(cwd, folder)) : [shellCall(command)];
}
