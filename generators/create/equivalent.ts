import type { AgentFlags } from '../cli/flags.ts';
import type { Scope } from '../files/scope.ts';
import type { Lock } from '../lock/lock.ts';
import type { Order } from '../render/draft.ts';
import { BUILTIN } from '../sources/address.ts';
import { withoutCredentials } from '../terminal/credentials.ts';
import { shellLine } from '../terminal/shell.ts';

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
  orders: Order[],
  scope: Scope,
  flags: AgentFlags & { dir?: string },
  lock: Lock,
): string {
  // A bare id may mean a team's template: that of --from, or of a source that the lock remembers.
  const hasTeamSource =
    flags.from !== undefined || Object.values(lock.agents).some(({ source }) => source !== BUILTIN);
  const shared = [
    ...(flags.from === undefined ? [] : ['--from', withoutCredentials(flags.from)]),
    ...(flags.dir === undefined ? [] : ['--dir', flags.dir]),
    ...(scope.kind === 'user' ? ['--user'] : []),
    ...(flags.trust ? ['--trust'] : []),
    '--yes',
  ];
  const command = (group: Order[]): string => {
    const ids = group.map(({ template: { id, source } }) =>
      hasTeamSource && source.label === BUILTIN ? `builtin:${id}` : id,
    );
    const own = group.flatMap((order) => [...overrideFlags(order, flags), ...answerFlags(order)]);
    return `npm create subagent -- ${shellLine([...ids, ...own, ...shared])}`;
  };
  const questions = orders.flatMap(({ answers }) => Object.keys(answers));
  const fitInOne =
    new Set(questions).size === questions.length &&
    orders.every((order) => overrideFlags(order, flags).length === 0);
  return (fitInOne ? [orders] : orders.map((order) => [order])).map(command).join(' && ');
}

function answerFlags({ template, answers, overrides }: Order): string[] {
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

function overrideFlags({ overrides }: Order, { promptFile }: AgentFlags): string[] {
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
