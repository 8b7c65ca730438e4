import { isUtf8 } from 'node:buffer';
import { basename, dirname, relative, sep } from 'node:path';
import { IGNORED_IN_PLUGINS, modelOf } from '../claude/fields.ts';
import type { AgentFolder, AgentScope } from '../claude/folders.ts';
import type { Fields } from '../claude/frontmatter.ts';
import { hookDefect } from '../claude/hook-shape.ts';
import { hooksIn } from '../claude/hooks.ts';
import { type Loaded, loadAgent, loadPluginAgent, MAX_FILE_BYTES } from '../claude/loader.ts';
import type { Settings } from '../claude/settings.ts';
import { effectiveTools } from '../claude/tools.ts';
import { behaviourOf } from '../claude/versions.ts';
import type { Wiring } from '../wiring/entries.ts';
import type { LintContext, LoadedAgent, ReadFile } from './agent.ts';
import type { Candidate } from './candidates.ts';
import type { Violation } from './finding.ts';
import { confirmFixes } from './fixable.ts';
import { guardLabel, guardsInSettings, ownWiring } from './guard.ts';
import { AGENT_RULES } from './rules/index.ts';
import { encodingProblems, rejectionProblems } from './rules/loading.ts';
import { obstacleProblem, readProblem, whyNotRead } from './rules/placement.ts';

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
  candidate: Candidate;
  text?: string;
  report?: AgentReport;
  problems: Violation[];
}

const PROMPT_BYTES_READ = 1000;
const MAX_PROBLEMS_PER_RULE = 100;
/** Endings that an agent gets by mistake. Others, such as `.md.bak`, turn an agent off on purpose. */
const WORTH_READING = /\.(?:md|markdown|mdown|mdx|mdc|txt|ya?ml)$|[/\\][^./\\]+$/i;

/** Judges one file by itself. Undefined if it is no agent and was not meant to be one. */
export function examine(
  context: LintContext,
  candidate: Candidate,
  settingsOf: (home: AgentFolder) => Settings,
): Examined | undefined {
  const { path: file, home } = candidate;
  if (candidate.obstacle)
    return candidate.strayed ? undefined : { candidate, problems: [obstacleProblem(candidate)] };
  const isNamed = file === home.folder;
  if (!isNamed && !WORTH_READING.test(file)) return undefined;
  const notRead = whyNotRead(candidate, context);
  const content = context.disk.readBytes(file, MAX_FILE_BYTES);
  if ('failure' in content) {
    return notRead && !isNamed
      ? undefined
      : { candidate, report: unloaded(candidate), problems: [readProblem(content.failure)] };
  }
  const { bytes } = content;
  const text = headOf(bytes);
  const isText = isUtf8(bytes);
  const loaded = load(text, candidate, context.version);
  if (notRead) {
    return isNamed || looksLikeAgent(candidate, loaded.fields)
      ? { candidate, text, report: unloaded(candidate, loaded.fields), problems: [notRead] }
      : undefined;
  }
  const source: ReadFile = { file, home, text, loaded, ...context };
  const agent = loaded.loads ? loadedAgent(source, loaded, settingsOf(home)) : undefined;
  const found = !candidate.selected ? [] : agent ? problemsOf(agent) : rejectionProblems(source);
  if (agent && !isText) found.push(...encodingProblems());
  const judge = (repaired: string): Violation[] => {
    const again = { ...source, text: repaired, loaded: load(repaired, candidate, context.version) };
    return again.loaded.loads
      ? problemsOf(loadedAgent(again, again.loaded, settingsOf(home)))
      : found;
  };
  const problems = isText
    ? confirmFixes(source, found, judge)
    : found.map((each) => ({ ...each, fixable: false }));
  return {
    candidate,
    text,
    problems,
    report: agent ? reportOf(agent, problems) : unloaded(candidate, loaded.fields),
  };
}

/** Plugins keep notes with a name and a description directly in `.claude`, so there it takes more. */
function looksLikeAgent({ path, home }: Candidate, fields: Fields): boolean {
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

function load(text: string, { path, home }: Candidate, version: string): Loaded {
  if (home.plugin === undefined) return loadAgent(text, version);
  const folders =
    path === home.folder ? [] : relative(home.folder, dirname(path)).split(sep).filter(Boolean);
  return loadPluginAgent(text, [home.plugin, ...folders], basename(path, '.md'), version);
}

function problemsOf(agent: LoadedAgent): Violation[] {
  const problems: Violation[] = [];
  for (const rule of AGENT_RULES) {
    const limit = problems.length + MAX_PROBLEMS_PER_RULE;
    for (const problem of rule(agent)) if (problems.push(problem) >= limit) break;
  }
  return problems;
}

function loadedAgent(
  source: ReadFile,
  loaded: Loaded & { loads: true },
  settings: Settings,
): LoadedAgent {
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

function reportOf(agent: LoadedAgent, problems: Violation[]): AgentReport {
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

function unloaded({ path, home }: Candidate, fields: Fields = {}): AgentReport {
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
