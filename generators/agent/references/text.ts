// Finds the names of agents in the text of one file.

import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { type Fields, readFrontmatter, splitFrontmatter } from '../../claude/frontmatter.ts';
import { hooksIn, matcherNames } from '../../claude/hooks.ts';
import { behaviourOf } from '../../claude/versions.ts';
import type { Reference, ReferenceKind } from './reference.ts';

type Name = Omit<Reference, 'file' | 'text'>;

/** A piece of a file, and where it starts. */
interface Span {
  text: string;
  offset: number;
}

const AGENT_EVENTS = ['SubagentStart', 'SubagentStop'];
/** Most files hold none of these, and need not be parsed. */
const MAY_NAME_AGENT = /^["']?(?:agent|observer)["']? *:|"agent"|(?:Agent|Task)\(|SubagentSt/m;

const LETTER = String.raw`[A-Za-z\d\u00c0-\u1fff\u3040-\ud7ff]`;
const NAME = `${LETTER}(?:${LETTER}|[_:-]){0,256}(?<![:-])`;
const QUOTE = String.raw`\\?["'\x60]`;
const QUOTED_VALUE = `(?: ?[:=][* ]{0,4}| (?:of |to |set to )?)${QUOTE}(${NAME}(?: ${NAME}){0,3})${QUOTE}`;
/** Without quotes, a word that more words follow is prose, unless it has a hyphen or a colon. */
const BARE_VALUE = String.raw` ?[:=][* ]{0,4}(${NAME})(?:(?=[,)\x60]|\.?\s*$|\. )|(?<=[:-]${LETTER}+)(?= ))`;
const DELEGATION = new RegExp(
  `subagent_type(?:${QUOTE})?[*]*(?:${QUOTED_VALUE}|${BARE_VALUE})`,
  'dgm',
);

/** The names in an agent, a skill or a command. */
export function namesInMarkdown(text: string, role: 'agent' | 'skill' | 'notes'): Name[] {
  const split = role === 'notes' ? undefined : splitFrontmatter(text);
  const names = text.includes('subagent_type') ? delegations(text) : [];
  if (!split || !MAY_NAME_AGENT.test(split.frontmatter)) return names;

  const { fields = {} } = readFrontmatter(split.frontmatter, behaviourOf());
  const frontmatter = { text: split.frontmatter, offset: split.start };
  const key = role === 'agent' ? 'observer' : 'agent';
  const kind = role === 'agent' ? 'observer' : 'skill';
  const value = findValue(fieldSpan(frontmatter, key), fields[key]);
  if (value) names.push({ kind, name: value.text, offset: value.offset });
  for (const list of role === 'agent' ? ['tools', 'disallowedTools'] : ['allowed-tools']) {
    names.push(...namesInRules(fieldSpan(frontmatter, list), 'tool'));
  }
  return [...names, ...frontmatterMatchers(fieldSpan(frontmatter, 'hooks'), fields)];
}

/** The names in a settings file, or in a plugin's hooks. */
export function namesInJson(text: string): Name[] {
  const root = MAY_NAME_AGENT.test(text) ? parseTree(text.replace(/^\uFEFF/, ' ')) : undefined;
  if (!root) return [];
  const itemsAt = (...path: string[]): Node[] => findNodeAtLocation(root, path)?.children ?? [];
  const strings = (nodes: (Node | undefined)[]): Span[] =>
    nodes.flatMap((node) => (node?.type === 'string' ? stringSpan(text, node) : []));

  const setting = strings([findNodeAtLocation(root, ['agent'])]);
  const rules = ['allow', 'ask', 'deny'].flatMap((list) => itemsAt('permissions', list));
  const entries = AGENT_EVENTS.flatMap((event) => itemsAt('hooks', event));
  const matchers = entries.map((entry) => findNodeAtLocation(entry, ['matcher']));
  return [
    ...setting.map(({ text: name, offset }): Name => ({ kind: 'setting', name, offset })),
    ...strings(rules).flatMap((rule) => namesInRules(rule, 'permission')),
    ...strings(matchers).flatMap(namesInMatcher),
  ];
}

/** Empty for an empty string, and for one with escapes, whose value is not what is written. */
function stringSpan(text: string, { value, offset }: Node): Span[] {
  return value && text.startsWith(`"${value}"`, offset)
    ? [{ text: value, offset: offset + 1 }]
    : [];
}

function delegations(text: string): Name[] {
  return [...text.matchAll(DELEGATION)].map(({ indices }) => {
    const [offset = 0, end] = indices?.[1] ?? indices?.[2] ?? [];
    return { kind: 'delegation', name: text.slice(offset, end), offset };
  });
}

/** What follows a top-level key, up to the next one. Comments are blanked out. */
function fieldSpan({ text, offset }: Span, key: string): Span {
  const field = new RegExp(`^(["']?${key}["']? *:)(.*(?:\\r?\\n(?![\\w"']).*)*)`, 'gm');
  const last = [...text.matchAll(field)].at(-1);
  if (!last) return { text: '', offset };
  const { 1: head = '', 2: value = '', index } = last;
  const blanked = value.replace(/(?<=\s)#.*/g, (comment) => ' '.repeat(comment.length));
  return { text: blanked, offset: offset + index + head.length };
}

function findValue({ text, offset }: Span, value: unknown): Span | undefined {
  if (typeof value !== 'string' || !value || !text.includes(value)) return undefined;
  return { text: value, offset: offset + text.indexOf(value) };
}

/** The names in `Agent(a, b)`. A wildcard names no agent. */
function namesInRules({ text, offset }: Span, kind: ReferenceKind): Name[] {
  const lists = [...text.matchAll(/(?<=(?<![\w(])(?:Agent|Task)\()[^()]*(?=\))/g)];
  return lists.flatMap((list) =>
    [...list[0].matchAll(/[^,\s](?:[^,]*[^,\s])?/g)]
      .filter(([name]) => !name.includes('*'))
      .map(({ 0: name, index }) => ({ kind, name, offset: offset + list.index + index })),
  );
}

function frontmatterMatchers(hooks: Span, fields: Fields): Name[] {
  const wanted = hooksIn(fields.hooks).filter(({ event }) => AGENT_EVENTS.includes(event));
  const written = [...hooks.text.matchAll(/(?<=\bmatcher["']?:[ \t]+["']?)[^\s"'].*/g)];
  return written.flatMap(({ 0: rest, index }) => {
    const hook = wanted.find(({ matcher }) => matcher && isWholeValue(matcher, rest));
    return hook ? namesInMatcher({ text: hook.matcher, offset: hooks.offset + index }) : [];
  });
}

function isWholeValue(value: string, restOfLine: string): boolean {
  return restOfLine.startsWith(value) && /^(?:["',}]|\s*$)/.test(restOfLine.slice(value.length));
}

/** Each name of `a|b` or `^(a|b)$`. Any other regular expression is given whole. */
function namesInMatcher({ text, offset }: Span): Name[] {
  if (text === '*') return [];
  const pattern = matcherNames(text) ? undefined : text;
  if (pattern && !/^\^?(?:[\w:|^$-]+|\((?:\?:)?[\w:|-]+\))\$?$/.test(text)) {
    return [{ kind: 'matcher', name: text, offset, pattern }];
  }
  const names = [...text.matchAll(/\w[\w: -]*(?<! )/g)];
  return names.map(({ 0: name, index }) => ({
    kind: 'matcher',
    name,
    offset: offset + index,
    pattern,
  }));
}
