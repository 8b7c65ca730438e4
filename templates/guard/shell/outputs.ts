import type { AndOr, ParsedScript, PipelineNode } from 'unbash';
import { gitRoot, realPath } from '../project.ts';
import type { Arg, State } from '../types.ts';
import { exactArg, unknownArg } from './args.ts';

/** One commit: no range, which would print several. */
const REVISION = String.raw`(\w[\w/-]*(\.[\w/-]+)*|@\{u(pstream)?\})([~^]\d*)*`;

/** Commands that print one hash, branch name or number, or nothing. */
const PLAIN_OUTPUTS = [
  `git merge-base( --fork-point)?( (${REVISION}))+`,
  `git rev-parse( --short| --verify| -q| --quiet)* (${REVISION})`,
  `git rev-list( -n ?1| -1| --max-count=1| --count)( --tags| (${REVISION}))+`,
  'git rev-parse --abbrev-ref HEAD',
  'git branch --show-current',
  `echo (${REVISION})`,
];

/** What is known of the output of `$(script)`. Most output could be anything, an option included. */
export function outputOf(script: ParsedScript, { folder }: State): Arg {
  const only = script.commands.length === 1 ? script.commands[0]?.command : undefined;
  const text = commandText(only);
  if (folder !== undefined && text === 'pwd') return exactArg(folder);
  const root =
    folder !== undefined && text === 'git rev-parse --show-toplevel' && gitRoot(realPath(folder));
  if (root) return unknownArg('$(…)', { likely: root });
  const fallbacks =
    only?.type === 'AndOr' && !only.operators.includes('&&')
      ? only.commands.map(commandText)
      : [text];
  // A failing rev-parse prints its argument, so a fallback after it would add a second word.
  const isPlain = (line: string, index: number): boolean =>
    PLAIN_OUTPUTS.some((form) => new RegExp(`^${form}$`).test(line)) &&
    (index === fallbacks.length - 1 || !line.includes('rev-parse'));
  return unknownArg('$(…)', { plain: fallbacks.every(isPlain) });
}

/** The words of a simple command whose output is its own, or else nothing. */
function commandText(node: PipelineNode | AndOr | undefined): string {
  if (node?.type !== 'Command' || !node.name) return '';
  const onlyHidesErrors = node.redirects.every(
    (redirect) =>
      redirect.operator === '>' &&
      redirect.descriptor?.type === 'FileDescriptor' &&
      redirect.descriptor.value === 2,
  );
  return onlyHidesErrors ? [node.name, ...node.args].map((word) => word.text).join(' ') : '';
}
