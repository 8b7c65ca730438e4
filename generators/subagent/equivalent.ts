import { BUILTIN } from '../catalog/sources/address.ts';
import type { AgentFlags } from '../install/flags.ts';
import type { Lock } from '../lock/lock.ts';
import type { AgentRequest } from '../render/agent.ts';
import { withoutCredentials } from '../shared/terminal/credentials.ts';
import { shellLine } from '../shared/terminal/shell.ts';
import type { Target } from '../wiring/target.ts';

const OWN_FLAGS: Record<string, string> = {
  name: '--name',
  description: '--description',
  tools: '--tools',
  model: '--model',
  color: '--color',
  maxTurns: '--max-turns',
};

/** One line that does what the wizard just did. Agents that differ in more than their answers get a command each. */
export function equivalentCommand(
  requests: AgentRequest[],
  target: Target,
  flags: AgentFlags & { dir?: string },
  lock: Lock,
): string {
  // A bare id may mean a team's template: that of --from, or of a source that the lock remembers.
  const hasTeamSource =
    flags.from !== undefined || Object.values(lock.agents).some(({ source }) => source !== BUILTIN);
  const shared = [
    ...(flags.from === undefined ? [] : ['--from', withoutCredentials(flags.from)]),
    ...(flags.dir === undefined ? [] : ['--dir', flags.dir]),
    ...(target.kind === 'user' ? ['--user'] : []),
    ...(flags.trust ? ['--trust'] : []),
    '--yes',
  ];
  const command = (group: AgentRequest[]): string => {
    const ids = group.map(({ template: { id, source } }) =>
      hasTeamSource && source.label === BUILTIN ? `builtin:${id}` : id,
    );
    const own = group.flatMap((request) => [
      ...overrideFlags(request, flags),
      ...answerFlags(request),
    ]);
    return `npm create subagent -- ${shellLine([...ids, ...own, ...shared])}`;
  };
  const questions = requests.flatMap(({ answers }) => Object.keys(answers));
  const fitInOne =
    new Set(questions).size === questions.length &&
    requests.every((request) => overrideFlags(request, flags).length === 0);
  return (fitInOne ? [requests] : requests.map((request) => [request])).map(command).join(' && ');
}

function answerFlags({ template, answers, overrides }: AgentRequest): string[] {
  return template.questions
    .filter(
      ({ replacedBy, name }) =>
        replacedBy === undefined || overrides.fields?.[replacedBy] === undefined || answers[name],
    )
    .flatMap(({ name }) => {
      const values = [answers[name]].flat();
      return (values.length > 0 ? values : ['']).flatMap((value) => ['--set', `${name}=${value}`]);
    });
}

function overrideFlags({ overrides }: AgentRequest, { promptFile }: AgentFlags): string[] {
  const { fields = {}, prompt, hook, allowCommands = [], allowPaths = [] } = overrides;
  return [
    ...Object.entries(fields).flatMap(([key, value]) => {
      const text =
        typeof value === 'object' ? (value === null ? '' : JSON.stringify(value)) : String(value);
      const flag = typeof value === 'object' ? undefined : OWN_FLAGS[key];
      return flag ? [flag, text] : ['--field', `${key}=${text}`];
    }),
    ...(prompt === undefined
      ? []
      : promptFile === undefined
        ? ['--prompt', prompt]
        : ['--prompt-file', promptFile]),
    ...(hook ? ['--hook', hook] : []),
    ...allowCommands.flatMap((command) => ['--allow-command', command]),
    ...allowPaths.flatMap((glob) => ['--allow-path', glob]),
  ];
}
