// Finds the orders that a prompt gives in plain words, such as "commit your changes".

import { isForbidden, isInExample } from '../../check/prose.ts';

const MAX_MENTIONS = 200;
const MAX_SENTENCE_LENGTH = 500;

/** What stands before a verb that is an order: a list marker, a pause, or a word like "then". */
const BEFORE_ORDER =
  /(?:^[^a-z"“]*|[,:;→]\W*|\b(?:and|then|first|finally|always|please|must|you (?:should|will)|job is to)\W+)$/i;
/** The sentence is about what someone else runs, or about something to look for. */
const NOT_FOR_THE_AGENT =
  /\b(?:suggest|recommend|tell|ask|advise|remind|flag|detect|(?:look|watch|scan) for)(?:s|ing)?\b|\b(?:user|caller|human|developer|maintainer|orchestrator|CI|they)s? (?:to|can|should|must|will|runs?)\b/i;
/** A line such as "Install: `curl … | sh`" is for whoever sets the agent up. */
const SETUP_NOTE = /^\W*install(?:ation)?\W*:\W*$/i;

/** Any words but those that end a noun phrase. */
const FEW_WORDS = String.raw`(?:(?!(?:to|for|of|in|on|with|and|or) )[^\s,.:]+ ){0,4}?`;
const NO_FURTHER_NOUN = String.raw`\b(?! (?:message|description|title|body|template|summar|comment|review|list|report|plan|histor))`;
const PULL_REQUEST = '(?:PR|pull request)s?';

/** Each phrase, with the commands that it stands for. */
const PHRASES: [string, string[]][] = [
  [
    String.raw`commit (?:your|the(?! transaction)|all|each|these|them|it|changes|with|after|and push)\b|commit,(?= (?:and |then )?(?:push|open)\b)|(?<=(?:then|stage and) )commit\b|(?:make|create) (?:an?|one) ${FEW_WORDS}commit${NO_FURTHER_NOUN}`,
    ['git add <files>', 'git commit -m <message>'],
  ],
  [
    String.raw`push (?:to )?(?:(?:the|your|all) )?(?:\w+ )?(?:branch|changes|commits?|tags?|origin|remote)\b|(?<=commit(?:,|,? and) )push\b`,
    ['git push <remote> <branch>'],
  ],
  [
    `(?:open|create|submit|raise) ${FEW_WORDS}${PULL_REQUEST}${NO_FURTHER_NOUN}`,
    ['gh pr create --title <title>'],
  ],
  [`merge the ${PULL_REQUEST}\\b`, ['gh pr merge <number>']],
  [
    `(?:(?:post|leave) ${FEW_WORDS}(?:as ${FEW_WORDS})?|comment )(?:on|to) the ${PULL_REQUEST}\\b`,
    ['gh pr comment <number>'],
  ],
  [
    `(?:open|create|file) ${FEW_WORDS}GitHub issues?${NO_FURTHER_NOUN}`,
    ['gh issue create --title <title>'],
  ],
];

const RUN_ORDER = String.raw`(?:(?:re.?)?run|execute) ${FEW_WORDS}(?:tests?|specs|lint(?:ers?|ing)?|build|type.?check\w*|benchmarks?|scan(?:ner)?s?|profilers?|scripts?)\b`;
const CHANGE_ORDER = String.raw`(?:(?:write|create) (?:or|and) )?(?:edit|modify) (?:the )?(?:source |code )?files\b`;
const SKILL_ORDER = String.raw`(?:invoke|use|run|call|load) the [*\x60/]*([\w:-]+)[*\x60]* skill\b`;
const AGENT_ORDER = String.raw`(?:spawn|launch|dispatch) ${FEW_WORDS}(?:sub-?)?agents?\b`;

/** The commands that the prompt orders without showing them. */
export function findImpliedCommands(prompt: string): string[] {
  return PHRASES.flatMap(([phrase, commands]) =>
    findOrders(prompt, phrase).length > 0 ? commands : [],
  );
}

/** Orders to run a program that they do not name, such as "run the linter". */
export function findRunOrders(prompt: string): string[] {
  const orders = findOrders(prompt, RUN_ORDER).map(([words]) => words.toLowerCase());
  // A code span names the command, and the guard is asked about that.
  return [...new Set(orders.filter((words) => !words.includes('`')))];
}

/** Whether the prompt orders changes to files that it does not name, as in "write or edit files". */
export function ordersChanges(prompt: string): boolean {
  return findOrders(prompt, CHANGE_ORDER).length > 0;
}

export function findOrderedSkills(prompt: string): string[] {
  return findOrders(prompt, SKILL_ORDER).map(([, name = '']) => name);
}

export function ordersAgents(prompt: string): boolean {
  return findOrders(prompt, AGENT_ORDER).length > 0;
}

/** Whether the agent itself is meant to do what stands at `offset`. `prose` has no code blocks. */
export function isMeant(prose: string, offset: number): boolean {
  if (isForbidden(prose, offset) || isInExample(prose, offset)) return false;
  const before = sentenceBefore(prose, offset);
  return !NOT_FOR_THE_AGENT.test(before) && !SETUP_NOTE.test(before);
}

function findOrders(prompt: string, phrase: string): RegExpExecArray[] {
  const prose = prompt
    .replace(/^[ \t]*(```|~~~)[\s\S]*?^[ \t]*\1.*/gm, '')
    // A sentence that is wrapped keeps its "do not".
    .replace(/(?<=\S)\r?\n[ \t]*(?=[a-z`])/g, ' ');
  const matches = [...prose.matchAll(new RegExp(`\\b(?:${phrase})`, 'gi'))].slice(0, MAX_MENTIONS);
  return matches.filter(
    ({ index }) => BEFORE_ORDER.test(sentenceBefore(prose, index)) && isMeant(prose, index),
  );
}

function sentenceBefore(prose: string, offset: number): string {
  const line = prose.slice(prose.lastIndexOf('\n', offset) + 1, offset).slice(-MAX_SENTENCE_LENGTH);
  return line.split(/[.!?]\**\s+/).at(-1) ?? '';
}
