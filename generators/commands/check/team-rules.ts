import { basename, dirname, join, resolve } from 'node:path';
import fs from 'fs-extra';
import picomatch from 'picomatch';
import { Sources } from '../../catalog/sources/open.ts';
import { readSourceFile } from '../../catalog/sources/source.ts';
import { type Finding, toFinding } from '../../check/finding.ts';
import { type Inspection, type InspectOptions, inspectAgents } from '../../check/inspect.ts';
import { requiredAgentViolation } from '../../check/rules/team.ts';
import { mergeTeamRules, parseTeamRules, type TeamRules } from '../../check/team-rules.ts';
import { CONFIG_FOLDER, projectAgentFolder } from '../../claude/folders.ts';
import type { Context } from '../../shared/command.ts';
import { UserError } from '../../shared/errors.ts';
import { displayPath, isFolder } from '../../shared/paths.ts';
import { readText } from '../../shared/read.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { withoutCredentials } from '../../shared/terminal/credentials.ts';
import { projectTarget } from '../../wiring/target.ts';
import { RULES_FILE, type RulesLocation } from './find-rules.ts';

const MAX_BYTES = 1024 * 1024;
const MAX_DEPTH = 5;

interface LoadedRules {
  rules: TeamRules;
  /** What users should know of how they were loaded. */
  notices: string[];
}

interface RulesFile {
  label: string;
  text: string;
  /** Where a relative `extends` starts. */
  folder: string;
  notice?: string;
}

type FileTest = (file: string) => boolean;

/** Reads the rules, with all that they extend. */
export async function loadTeamRules(
  { origin }: RulesLocation,
  context: Context,
): Promise<LoadedRules> {
  const file =
    'file' in origin ? fromDisk(origin.file, context) : await fromFlag(origin.typed, context);
  return withInherited(file, context, 0);
}

async function withInherited(
  file: RulesFile,
  context: Context,
  depth: number,
): Promise<LoadedRules> {
  const own = parseTeamRules(file.label, file.text);
  const notices = file.notice ? [file.notice] : [];
  if (!own.extends) return { rules: own, notices };
  const { source, place } = own.extends;
  if (depth === MAX_DEPTH) {
    const message = `${place}: "extends" leads in a circle, or over ${MAX_DEPTH} files deep.`;
    throw new UserError(message, 'Remove one "extends".');
  }
  const parent = await fromSource(source, file.folder, context).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(`${place}: ${withoutCredentials(error.message)}`, error.hint);
  });
  const inherited = await withInherited(parent, context, depth + 1);
  return {
    rules: mergeTeamRules(inherited.rules, own),
    notices: [...notices, ...inherited.notices],
  };
}

function fromDisk(path: string, { cwd }: Context): RulesFile {
  const label = displayPath(path, cwd);
  const text = readText(path, MAX_BYTES);
  if (text === undefined) {
    const hint = 'Pass --config a file, a folder, a git URL or github:owner/repo.';
    throw new UserError(`${label} does not exist.`, hint);
  }
  const folder = dirname(path);
  return { label, text, folder: basename(folder) === CONFIG_FOLDER ? dirname(folder) : folder };
}

async function fromFlag(typed: string, context: Context): Promise<RulesFile> {
  const path = resolve(context.cwd, typed);
  const isFile = fs.existsSync(path) ? !isFolder(path) : /^[^:#]*\.ya?ml$/.test(typed);
  return isFile ? fromDisk(path, context) : fromSource(typed, context.cwd, context);
}

async function fromSource(address: string, folder: string, context: Context): Promise<RulesFile> {
  const source = await new Sources(context).recorded(address, projectTarget(folder));
  const text = readSourceFile(source, RULES_FILE);
  if (text === undefined) {
    const hint = `Add one there. ${inlineCommand('registry init')} writes an example.`;
    throw new UserError(`${source.label} has no ${RULES_FILE} at its root.`, hint);
  }
  return {
    label: `${source.label}/${RULES_FILE}`,
    text,
    folder: source.folder,
    notice: source.unreachable && `${source.unreachable} The rules of the last fetch were used.`,
  };
}

/** What is left of an inspection under the team rules of the project at `root`. */
export function applyTeamRules(
  rules: TeamRules,
  root: string,
  options: InspectOptions,
  inspection: Inspection,
): Inspection {
  const isIgnored = ignoredBy(rules, root);
  const found = inspection.findings.filter(
    ({ file, agentFile = file }) => !isIgnored(file) && !isIgnored(agentFile),
  );
  const findings: Finding[] = [];
  for (const finding of [...found, ...missingAgents(rules, root, options, inspection)]) {
    const level = rules.levels.get(finding.rule) ?? finding.severity;
    if (level !== 'off') findings.push({ ...finding, severity: level });
  }
  return {
    agents: inspection.agents.filter(({ file }) => !isIgnored(file)),
    findings,
    repairs: inspection.repairs.filter(({ source }) => !isIgnored(source.file)),
  };
}

function ignoredBy({ ignore }: TeamRules, root: string): FileTest {
  if (ignore.length === 0) return () => false;
  const withContents = ignore.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]);
  const matches = picomatch(withContents, { dot: true });
  return (file) => matches(displayPath(file, root));
}

function missingAgents(
  rules: TeamRules,
  root: string,
  options: InspectOptions,
  inspection: Inspection,
): Finding[] {
  const { cwd, paths = [] } = options;
  if (rules.required.size === 0) return [];
  let { agents } = inspection;
  if (paths.length > 0) {
    // A check of single files says nothing of the others.
    if (!paths.some((path) => isFolder(resolve(cwd, path)))) return [];
    agents = [...agents, ...inspectAgents({ ...options, cwd: root, paths: [], packages: [] })];
  }
  // The user's agents and a package's are not there for everyone. An ignored one is not checked.
  const isIgnored = ignoredBy(rules, root);
  const inPackages = (options.packages ?? []).map((folder) => projectAgentFolder(folder).folder);
  const present = agents.filter(
    ({ scope, active, file, folder }) =>
      scope === 'project' && active && !isIgnored(file) && !inPackages.includes(folder),
  );
  const missing = [...rules.required].filter(
    ([name]) => !present.some((agent) => agent.name === name),
  );
  return missing.map(([name, askedAt]) => {
    const file = join(projectAgentFolder(root).folder, `${name}.md`);
    return toFinding(requiredAgentViolation(name, askedAt), { file });
  });
}
