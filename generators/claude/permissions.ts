// What the permission rules and the sandbox keep an agent from doing.

import { basename, dirname, isAbsolute, join, parse, resolve } from 'node:path';
import ignore from 'ignore';
import { displayPath, homeFolder, isWithin } from '../shared/paths.ts';
import { shellNodes, wordsOf } from '../shared/shell-tree.ts';
import { stringsAt, valueAt } from '../shared/values.ts';
import { permissionRules, type SettingsFile, switchedOn } from './settings.ts';
import { currentName, entriesCovering } from './tools.ts';

const LISTS = ['deny', 'ask', 'allow'] as const;
/** Claude Code holds a deny rule against the command that one of these starts. */
const WRAPPER = /^(?:env|nice|nohup|time|timeout|xargs)$/;
const WRAPPER_ARGUMENT = /^(?:-|\d|\w+=)/;

export interface PermissionRule {
  list: (typeof LISTS)[number];
  /** As written. */
  text: string;
  /** A tool's name, which may hold stars. */
  tool: string;
  /** The part in parentheses. Undefined if the rule covers the whole tool. */
  content?: string;
  file: SettingsFile;
}

/** The rules of all files add up. The strongest come first. */
export function readRules(files: SettingsFile[]): PermissionRule[] {
  const managed = files.filter(({ layer }) => layer === 'managed');
  const inForce = switchedOn(managed, 'allowManagedPermissionRulesOnly') ? managed : files;
  return LISTS.flatMap((list) =>
    inForce.toReversed().flatMap((file) =>
      permissionRules(file, list).flatMap((rule) => {
        const parts = parseRule(rule);
        return parts ? [{ list, text: `${rule}`, ...parts, file }] : [];
      }),
    ),
  );
}

function parseRule(rule: unknown): Pick<PermissionRule, 'tool' | 'content'> | undefined {
  const [, tool, content] = /^([^(]+)(?:\((.+)\))?$/s.exec(`${rule}`) ?? [];
  if (tool === undefined) return undefined;
  return { tool: currentName(tool), content: content === '*' ? undefined : content };
}

export function namesTool(rule: Pick<PermissionRule, 'tool'>, tool: string): boolean {
  const names = tool.startsWith('mcp__') ? entriesCovering(tool) : [tool];
  return names.some((name) => matchesStars(rule.tool, name));
}

/** The deny rule that takes the whole tool out of the session. Monitor goes with Bash. */
export function findRemoval(rules: PermissionRule[], tool: string): PermissionRule | undefined {
  const names = tool === 'Monitor' ? [tool, 'Bash'] : [tool];
  return rules.find(
    (rule) => rule.list === 'deny' && !rule.content && names.some((name) => namesTool(rule, name)),
  );
}

/** The deny rule that forbids delegating to this agent. */
export function findDelegationRule(
  rules: PermissionRule[],
  agent: string,
): PermissionRule | undefined {
  const byName = rules.find(
    ({ list, tool, content }) => list === 'deny' && tool === 'Agent' && content === agent,
  );
  return byName ?? findRemoval(rules, 'Agent');
}

/** The simple commands of a command line, each as written and as its words without quotes. */
export function simpleCommands(line: string): { text: string; words: string[] }[] {
  const commands = shellNodes(line).filter((node) => node.type === 'Command');
  return commands.map((command) => {
    const words = wordsOf(command);
    const text = line.slice(command.pos, words.at(-1)?.end ?? command.end);
    return { text, words: words.map(({ value }) => value) };
  });
}

/** The deny rule, or else the ask rule, that applies to any part of a command line. */
export function findCommandRule(rules: PermissionRule[], line: string): PermissionRule | undefined {
  const stopping = rules.filter((rule) => rule.list !== 'allow' && namesTool(rule, 'Bash'));
  if (stopping.length === 0) return undefined;
  const parts = simpleCommands(line).flatMap(({ text, words }) => [text, ...spellings(words)]);
  return stopping.find((rule) => [line, ...parts].some((part) => coversCommand(rule.text, part)));
}

function spellings([program = '', ...args]: string[]): string[] {
  const own = [program, basename(program)].map((name) => [name, ...args].join(' '));
  const start = args.findIndex((word) => !WRAPPER_ARGUMENT.test(word));
  return WRAPPER.test(program) && start >= 0 ? [...own, ...spellings(args.slice(start))] : own;
}

/** The same for a file that is to be written. A file that may not be read cannot be edited. */
export function findEditRule(
  { rules, root, env }: { rules: PermissionRule[]; root: string; env: NodeJS.ProcessEnv },
  path: string,
): PermissionRule | undefined {
  const covers = ({ content = '', file }: PermissionRule): boolean => {
    const ownFolder = file.layer === 'user' ? dirname(file.file) : root;
    const [, start = '', rest = ''] = /^(\/\/|~\/|\/|\.\/)?(.*)$/s.exec(content) ?? [];
    const bases: Record<string, string> = {
      '//': parse(path).root,
      '~/': homeFolder(env),
      '/': ownFolder,
    };
    const base = bases[start] ?? root;
    // As in .gitignore, except that `name/**` matches at any depth, like `name`.
    const pattern = ((start in bases ? '/' : '') + rest).replace(/(?<=.)\/\*\*$/, '');
    return (
      path !== base &&
      isWithin(path, base) &&
      ignore().add(pattern).ignores(displayPath(path, base))
    );
  };
  const aboutEdits = ({ list, tool }: PermissionRule): boolean =>
    list !== 'allow' && (tool === 'Edit' || (tool === 'Read' && list === 'deny'));
  return rules.filter(aboutEdits).find(covers);
}

/** Whether a rule such as `Bash`, `Bash(node:*)` or `Bash(*.cjs*)` applies to this command. */
export function coversCommand(rule: unknown, command: string): boolean {
  const parts = parseRule(rule);
  if (!parts || !namesTool(parts, 'Bash')) return false;
  const pattern = (parts.content ?? '*').trim().replace(/:\*$/, ' *');
  // `npm *` also covers `npm` alone.
  return matchesStars(pattern, command) || pattern === `${command} *`;
}

function matchesStars(pattern: string, text: string): boolean {
  const [first = '', ...others] = pattern.split('*');
  const last = others.pop();
  if (last === undefined) return text === pattern;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const part of others) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.slice(position).endsWith(last);
}

/**
 * The file that makes the sandbox hide `folder`. It sees entries that name a whole folder from the
 * home folder or the root, and no other globs.
 */
export function sandboxHiding(
  files: SettingsFile[],
  folder: string,
  home: string,
): SettingsFile | undefined {
  const isEnabled = ({ values }: SettingsFile): unknown => valueAt(values, 'sandbox', 'enabled');
  const deciding = files.findLast((file) => typeof isEnabled(file) === 'boolean');
  if (!deciding || !isEnabled(deciding)) return undefined;
  const sandboxPaths = ({ values }: SettingsFile, list: string): string[] =>
    stringsAt(values, 'sandbox', 'filesystem', list);
  const holdsFolder = (entry: string): boolean => {
    const path = entry.replace(/\/\*\*$/, '/');
    if (/^~(\/|$)/.test(path)) return isWithin(folder, resolve(join(home, path.slice(1))));
    return isAbsolute(path) && isWithin(folder, resolve(path));
  };
  if (files.some((file) => sandboxPaths(file, 'allowRead').some(holdsFolder))) return undefined;
  return files.find((file) =>
    [...sandboxPaths(file, 'denyRead'), ...deniedReads(file)].some(holdsFolder),
  );
}

/** The sandbox takes these rules over. In them, an absolute path starts with two slashes. */
function deniedReads(file: SettingsFile): string[] {
  const rules = permissionRules(file, 'deny');
  return rules.flatMap((rule) => /^Read\(((?:~|\/)\/.*)\)$/.exec(`${rule}`)?.[1] ?? []);
}
