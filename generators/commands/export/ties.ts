// What makes an agent fit one repo or one machine only.

import { registryTemplates } from '../../catalog/entries.ts';
import { BUILTIN } from '../../catalog/sources/address.ts';
import { builtinSource } from '../../catalog/sources/source.ts';
import { BUILT_IN_AGENTS } from '../../claude/fields.ts';
import { inlineServers } from '../../claude/tools.ts';
import { entryText } from '../../guard/index.ts';
import type { SourceAgent } from '../../install/exportable.ts';
import type { AgentRecord } from '../../lock/lock.ts';
import { UserError } from '../../shared/errors.ts';
import { isEncoded } from '../../shared/read.ts';
import { clipped, listed } from '../../shared/terminal/text.ts';
import type { ExportKind } from '../../wiring/target.ts';
import type { PortableAgent } from './agent.ts';

const MAX_SHOWN_ANSWER = 80;
const PROJECT_FILE = /\.claude\/(?:skills|hooks|commands)\/[\w./-]*\w/;

export function tieNotices(
  portable: PortableAgent,
  agent: SourceAgent,
  kind: ExportKind,
): string[] {
  const notices: string[] = [];
  const ties = repoTies(portable, agent);
  if (ties.length > 0) notices.push(`It fits only repos where this holds: ${ties.join('; ')}.`);
  for (const [place, text] of textsOf(portable)) {
    const [path] = PROJECT_FILE.exec(text) ?? [];
    if (path) notices.push(`${place} names ${path}, which other repos will not have.`);
  }
  if (kind === 'plugin' && BUILT_IN_AGENTS.includes(agent.name)) {
    notices.push('In a plugin it stands beside the built-in agent, and does not replace it.');
  }
  const servers = inlineServers(portable.fields);
  if (servers.length > 0) {
    notices.push(`The JSON holds the settings of ${listed(servers)}, with any secret in them.`);
  }
  return notices;
}

/** The answers that it was made with, and what its policy allows beyond them. */
function repoTies({ guard }: PortableAgent, { record }: SourceAgent): string[] {
  const ties: string[] = [];
  const answered: string[] = [];
  for (const [key, answer] of Object.entries(record?.answers ?? {})) {
    const values = [answer].flat().filter((value) => typeof value === 'string' && value !== '');
    if (values.length === 0 || !describesRepo(record as AgentRecord, key)) continue;
    answered.push(...values.map(String));
    ties.push(`${key} is ${clipped(quotedList(values.map(String)), MAX_SHOWN_ANSWER)}`);
  }
  const isNew = (entry: string): boolean =>
    entry !== '**' && !answered.includes(entry.replace(/\/\*\*$/, ''));
  const commands = guard?.policy?.run.map(entryText).filter(isNew) ?? [];
  const globs = guard?.policy?.edit.filter(isNew) ?? [];
  if (commands.length > 0) ties.push(`it may run ${quotedList(commands)}`);
  if (globs.length > 0) ties.push(`it may edit ${quotedList(globs)}`);
  return ties;
}

/** Of a built-in template's answers, those that a detector looks for. Of a team's, any may. */
function describesRepo({ source, template }: AgentRecord, answer: string): boolean {
  if (source !== BUILTIN) return true;
  const builtin = registryTemplates(builtinSource()).find(({ id }) => id === template);
  const question = builtin?.load().questions.find(({ name }) => name === answer);
  return question?.detect !== undefined && !question.derived;
}

function quotedList(values: string[]): string {
  return values.map((value) => `"${value}"`).join(', ');
}

/**
 * A plugin goes to other people, where a path in one of these folders is useless and tells too
 * much.
 */
export function refuseMachinePaths(agents: PortableAgent[], folders: string[]): void {
  const spellings = folders.flatMap((folder) => [
    folder,
    folder.replaceAll('\\', '/'),
    JSON.stringify(folder).slice(1, -1),
  ]);
  for (const agent of agents) {
    for (const [place, text] of textsOf(agent)) {
      const folder = spellings.find((spelling) => holdsPath(text, spelling));
      if (folder === undefined) continue;
      throw new UserError(
        `Nothing was written. ${agent.name}: ${place} holds ${folder}, a path of this machine.`,
        'Write it from the project root, or in a skill from ${CLAUDE_SKILL_DIR}.',
      );
    }
  }
}

/** `/app` is not in `src/app` or `/apple`, and the file system's root is in every path. */
function holdsPath(text: string, folder: string): boolean {
  if (!/\w$/.test(folder)) return false;
  const parts = text.split(folder);
  return parts.slice(1).some((after, index) => {
    const startsEarlier = /[\w.}*)@~-]/.test(parts[index]?.at(-1) ?? '');
    const goesOn = /^[\w-]/.test(after);
    return !startsEarlier && !goesOn;
  });
}

function textsOf({ fields, prompt, files }: PortableAgent): [place: string, text: string][] {
  const texts: [string, string][] = [
    ['Its frontmatter', JSON.stringify(fields)],
    ['Its prompt', prompt],
  ];
  for (const [path, { text }] of Object.entries(files)) {
    if (!isEncoded(text)) texts.push([path, text]);
  }
  return texts;
}
