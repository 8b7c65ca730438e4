import fs from 'node:fs';
import path from 'node:path';
import type { AndOr, ParsedScript, PipelineNode } from 'unbash';
import { gitFolder, sharedGitFolder } from '../git-files.ts';
import { gitRoot, isFolder, realPath } from '../project.ts';
import type { Arg, State } from '../types.ts';
import { exactArg, unknownArg } from './args.ts';
import { listingOf, stepsOfPipe } from './listings.ts';

/** One commit: no range, which would print several. */
const REVISION = String.raw`(\w[\w/-]*(\.[\w/-]+)*|@\{u(pstream)?\})([~^]\d*)*`;
const QUOTED_WORD = String.raw`(\w[\w.,/-]*|'[\w*. -]+'|"[\w*. -]+")`;

/** Commands that print one hash, branch name or number, or nothing. */
const PLAIN_OUTPUTS = [
  `git merge-base( --fork-point)?( (${REVISION}))+`,
  `git rev-parse( --short| --verify| -q| --quiet)* (${REVISION})`,
  `git rev-list( -n ?1| -1| --max-count=1| --count)( --tags| (${REVISION}))+`,
  `git log( -n ?1| -1) --(format=|pretty=format:)(%[Hh]|'%[Hh]'|"%[Hh]")( (--|${REVISION}))*`,
  'git rev-parse --abbrev-ref HEAD',
  'git branch --show-current',
  `echo (${REVISION})`,
];

const DESCRIBE_OPTION = `--tags|--always|--long|--abbrev=[0-9]+|--match[ =]${QUOTED_WORD}`;
const TAG_OUTPUT = `git describe( (${DESCRIBE_OPTION}|${REVISION}))*`;

/** Commands that print one number, or nothing. */
const NUMBER_OUTPUTS = [
  String.raw`date \+%s`,
  `git rev-list --count( ${REVISION}(\\.\\.\\.?${REVISION})?)+`,
  ghNumberOutput('(run|pr|issue) list', String.raw`\.\[0\]`),
  ghNumberOutput('(pr|issue) view', ''),
];

/** Commands that print a count of their input. On BSD it has blanks in front. */
const COUNT_OUTPUT = 'wc -[clmw]';

/**
 * What is known of the output of `$(script)`. Most output could be anything, an option included.
 */
export function outputOf(script: ParsedScript, state: State): Arg {
  const { folder } = state;
  const only = script.commands.length === 1 ? script.commands[0]?.command : undefined;
  const text = commandText(only);
  if (folder !== undefined && text === 'pwd') return exactArg(folder);
  const root = folder === undefined ? undefined : gitRoot(realPath(folder));
  if (root && text === 'git rev-parse --show-toplevel') {
    return unknownArg('$(...)', { likely: root });
  }
  if (isAnyOf(NUMBER_OUTPUTS, text)) return unknownArg('$(...)', { numeric: true, plain: true });
  const last = only?.type === 'Pipeline' ? only.commands.at(-1) : only;
  if (isAnyOf([COUNT_OUTPUT], commandText(last))) return unknownArg('$(...)', { numeric: true });
  const listing = only && only.type !== 'AndOr' && listingOf(stepsOfPipe(only), state);
  if (listing) return unknownArg('$(...)', { listing });
  const hasFallbacks = only?.type === 'AndOr' && !only.operators.includes('&&');
  const lines = hasFallbacks ? only.commands.map(commandText) : [text];
  const isPlain = (line: string, index: number): boolean => {
    if (isAnyOf([TAG_OUTPUT], line)) return hasOnlyPlainTags(root);
    // A failing rev-parse prints its argument, so a fallback after it would add a second word.
    const addsWord = line.includes('rev-parse') && index < lines.length - 1;
    return isAnyOf(PLAIN_OUTPUTS, line) && !addsWord;
  };
  return unknownArg('$(...)', { plain: lines.every(isPlain) });
}

function isAnyOf(forms: string[], line: string): boolean {
  return forms.some((form) => new RegExp(`^${form}$`).test(line));
}

/** As in `gh run list -L 1 --json databaseId --jq '.[0].databaseId'`. */
function ghNumberOutput(subcommand: string, element: string): string {
  const filter = `(-[LRbsw]|--(branch|head|limit|repo|state|status|workflow))[ =]${QUOTED_WORD}`;
  const field = String.raw`${element}\.(databaseId|number)`;
  const query = `(-q|--jq) ('${field}'|"${field}"|${field})`;
  return `gh ${subcommand}( ${filter})* --json (databaseId|number) ${query}`;
}

/** The words of a simple command whose output is its own, or else nothing. */
function commandText(node: PipelineNode | AndOr | undefined): string {
  if (node?.type !== 'Command' || !node.name) return '';
  const keepsOutput = node.redirects.every((redirect) => {
    if (redirect.operator === '<') return !redirect.descriptor;
    const { operator, descriptor } = redirect;
    return operator === '>' && descriptor?.type === 'FileDescriptor' && descriptor.value === 2;
  });
  return keepsOutput ? [node.name, ...node.args].map((word) => word.text).join(' ') : '';
}

/** `git tag` refuses a name like `--output=x`, but a fetch can bring one in. */
function hasOnlyPlainTags(root: string | undefined): boolean {
  if (root === undefined) return false;
  const common = sharedGitFolder(root) ?? gitFolder(root);
  const loose = path.join(common, 'refs', 'tags');
  // A repository that keeps its refs in a reftable has no such folder.
  if (!isFolder(loose) || fs.readdirSync(loose).some((name) => name.startsWith('-'))) return false;
  const packed = path.join(common, 'packed-refs');
  return !fs.existsSync(packed) || !fs.readFileSync(packed, 'utf8').includes(' refs/tags/-');
}
