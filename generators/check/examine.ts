import { isUtf8 } from 'node:buffer';
import { basename, dirname, relative, sep } from 'node:path';
import { IGNORED_IN_PLUGINS, modelOf } from '../claude/fields.ts';
import type { Fields } from '../claude/frontmatter.ts';
import { hookDefect } from '../claude/hook-shape.ts';
import { hooksIn } from '../claude/hooks.ts';
import { type Loaded, loadAgent, loadPluginAgent, MAX_FILE_BYTES } from '../claude/loader.ts';
import type { Settings } from '../claude/settings.ts';
import { effectiveTools } from '../claude/tools.ts';
import type { AgentScope, Home } from '../claude/tree.ts';
import { behaviourOf } from '../claude/versions.ts';
import type { Wiring } from '../hooks/wiring.ts';
import type { Problem } from './finding.ts';
import { guardLabel, guardsInSettings, ownWiring } from './guard.ts';
import { confirmFixes } from './repair/confirm.ts';
import { AGENT_RULES } from './rules/index.ts';
import { encodingProblems, rejectionProblems } from './rules/loading.ts';
import { obstacleProblem, readProblem, whyNotRead } from './rules/placement.ts';
import type { AgentFile, Subject, World } from './subject.ts';
import type { Target } from './targets.ts';

export interface AgentReport {
  /** Absolute. */
  file: string;
  /** Null if the file does not load. */
  name: string | null;
  scope: AgentScope;
  /** The `agents` folder that it belongs to, or the path that was named. */
  folder: string;
  /** It loads, and no other agent of its name wins. */
  active: boolean;
  description: string;
  model: string;
  tools: string[];
  /** It has no allowlist. */
  allTools: boolean;
  /** A guard's kind, `custom`, `broken` or `none`. */
  guard: string;
  /** Set if its hook is wired as create-subagent wires one. */
  wiring?: Wiring;
  fields: Fields;
}

export interface Examined {
  target: Target;
  text?: string;
  report?: AgentReport;
  problems: Problem[];
}

const PROMPT_BYTES_READ = 1000;
const MAX_PROBLEMS_PER_RULE = 100;
/** Endings that an agent gets by mistake. Others, such as `.md.bak`, turn an agent off on purpose. */
const WORTH_READING = /\.(?:md|markdown|mdown|mdx|mdc|txt|ya?ml)$|[/\\][^./\\]+$/i;

/** Judges one file by itself. Undefined if it is no agent and was not meant to be one. */
export function examine(
  world: World,
  target: Target,
  settingsOf: (home: Home) => Settings,
): Examined | undefined {
  const { path: file, home } = target;
  if (target.obstacle)
    return target.strayed ? undefined : { target, problems: [obstacleProblem(target)] };
  const isNamed = file === home.folder;
  if (!isNamed && !WORTH_READING.test(file)) return undefined;
  const notRead = whyNotRead(target, world);
  const content = world.disk.readBytes(file, MAX_FILE_BYTES);
  if ('failure' in content) {
    return notRead && !isNamed
      ? undefined
      : { target, report: unloaded(target), problems: [readProblem(content.failure)] };
  }
  const { bytes } = content;
  const text = headOf(bytes);
  const isText = isUtf8(bytes);
  const loaded = load(text, target, world.version);
  if (notRead) {
    return isNamed || looksLikeAgent(target, loaded.fields)
      ? { target, text, report: unloaded(target, loaded.fields), problems: [notRead] }
      : undefined;
  }
  const source: AgentFile = { file, home, text, loaded, ...world };
  const agent = loaded.loads ? subjectOf(source, loaded, settingsOf(home)) : undefined;
  const found = !target.selected ? [] : agent ? problemsOf(agent) : rejectionProblems(source);
  if (agent && !isText) found.push(...encodingProblems());
  const judge = (repaired: string): Problem[] => {
    const again = { ...source, text: repaired, loaded: load(repaired, target, world.version) };
    return again.loaded.loads
      ? problemsOf(subjectOf(again, again.loaded, settingsOf(home)))
      : found;
  };
  const problems = isText
    ? confirmFixes(source, found, judge)
    : found.map((each) => ({ ...each, fixable: false }));
  return {
    target,
    text,
    problems,
    report: agent ? reportOf(agent, problems) : unloaded(target, loaded.fields),
  };
}

/** Plugins keep notes with a name and a description directly in `.claude`, so there it takes more. */
function looksLikeAgent({ path, home }: Target, fields: Fields): boolean {
  const isInClaudeFolder = dirname(path) === dirname(home.folder);
  return (
    'name' in fields &&
    'description' in fields &&
    (!isInClaudeFolder || 'tools' in fields || 'model' in fields)
  );
}

/** The frontmatter and the start of the prompt, which is all that the rules read. Prompts are most of a tree's bytes. */
function headOf(bytes: Buffer): string {
  const closing = bytes.indexOf('\n---', bytes.indexOf('---'));
  return bytes.toString('utf8', 0, closing < 0 ? bytes.length : closing + PROMPT_BYTES_READ);
}

function load(text: string, { path, home }: Target, version: string): Loaded {
  if (home.plugin === undefined) return loadAgent(text, version);
  const folders =
    path === home.folder ? [] : relative(home.folder, dirname(path)).split(sep).filter(Boolean);
  return loadPluginAgent(text, [home.plugin, ...folders], basename(path, '.md'), version);
}

function problemsOf(agent: Subject): Problem[] {
  const problems: Problem[] = [];
  for (const rule of AGENT_RULES) {
    const limit = problems.length + MAX_PROBLEMS_PER_RULE;
    for (const problem of rule(agent)) if (problems.push(problem) >= limit) break;
  }
  return problems;
}

function subjectOf(
  source: AgentFile,
  loaded: Loaded & { loads: true },
  settings: Settings,
): Subject {
  const { name, description } = loaded;
  const kept = ([key]: [string, unknown]): boolean => !IGNORED_IN_PLUGINS.includes(key);
  const fields = source.home.plugin
    ? Object.fromEntries(Object.entries(loaded.fields).filter(kept))
    : loaded.fields;
  const hooks =
    fields.hooks && !hookDefect(fields, behaviourOf(source.version)) ? hooksIn(fields.hooks) : [];
  const settingsGuards = guardsInSettings(settings, name, hooks, source);
  const powers = effectiveTools(fields, source.version);
  return { name, description, fields, powers, hooks, settings, settingsGuards, ...source };
}

function reportOf(agent: Subject, problems: Problem[]): AgentReport {
  const { file, name, description, powers, home, loaded } = agent;
  return {
    file,
    name,
    scope: home.scope,
    folder: home.folder,
    active: true,
    description,
    model: modelOf(agent.fields),
    tools: powers.tools,
    allTools: powers.all,
    guard: guardLabel(agent, problems),
    wiring: ownWiring(agent),
    fields: loaded.fields,
  };
}

function unloaded({ path, home }: Target, fields: Fields = {}): AgentReport {
  const nothing = { active: false, description: '', tools: [], allTools: false, guard: 'none' };
  return {
    file: path,
    name: null,
    scope: home.scope,
    folder: home.folder,
    ...nothing,
    model: modelOf(fields),
    fields,
  };
}
