import { dirname, join, relative, resolve, sep } from 'node:path';
import fs from 'fs-extra';
import { isSystemError } from '../../shared/errors.ts';
import { groupBy } from '../../shared/values.ts';
import { AGENTS_FOLDER, CONFIG_FOLDER, userAgentFolder } from '../folders.ts';
import { type Claude, explainNoAnswer, findClaude, identifyClaude } from './claude.ts';
import {
  complaintAbout,
  findWinner,
  isListed,
  type Listing,
  listFolder,
  listJson,
  listPlugin,
} from './listing.ts';
import { allEnded, withScratchSpace } from './scratch-space.ts';
import { askAboutFiles } from './settings.ts';

export interface ProbeOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** A path or a name. By default, the `claude` on `env.PATH`. */
  claude?: string;
}

export interface Expected {
  name: string;
  /** Absolute, or relative to `cwd`. */
  file: string;
  /** The settings files that its hook relies on. */
  settings?: string[];
  /** Set if it is passed to Claude Code, in a plugin's folder or in a file of JSON. */
  via?: { plugin: string } | { json: string };
}

/** An agent's file, or one of its settings files, that Claude Code does not load. */
interface Missing {
  name: string;
  file: string;
  reason: string;
}

export interface ProbeResult {
  status: 'listed' | 'missing' | 'skipped';
  claudeVersion?: string;
  /** Why the probe was skipped. Reasons quote other programs: print them with `escapeControls`. */
  reason?: string;
  missing?: Missing[];
}

/** Asks the real Claude Code whether it loads these very files under these names. */
export async function probe(
  options: ProbeOptions & { expected: Expected[] },
): Promise<ProbeResult> {
  const { cwd, env } = options;
  try {
    const path = await findClaude(cwd, env, options.claude);
    return await withScratchSpace(env, (space) => ask({ space, path }, options.expected, cwd));
  } catch (error) {
    const reason = isSystemError(error)
      ? `Its scratch folder could not be set up: ${error.message}`
      : explainNoAnswer(error);
    return { status: 'skipped', reason };
  }
}

async function ask(claude: Claude, expected: Expected[], cwd: string): Promise<ProbeResult> {
  const folderOf = ({ file, via }: Expected): string =>
    via ? JSON.stringify(via) : findAgentsFolder(resolve(cwd, file), claude.space.outside);
  const questions = [...groupBy(expected, folderOf)].map(([folder, agents]) => {
    const [{ via }] = agents;
    if (via) return missingVia(claude, via, agents);
    return missingIn(claude, folder, agents, cwd);
  });
  questions.push(skippedSettings(claude, expected));
  const [identity, answers] = await Promise.allSettled([
    identifyClaude(claude.space, cwd, claude.path),
    allEnded(questions),
  ]);
  const version = identity.status === 'fulfilled' ? { claudeVersion: identity.value.version } : {};
  if (answers.status === 'rejected') {
    return { status: 'skipped', ...version, reason: explainNoAnswer(answers.reason) };
  }
  const missing = answers.value.flat();
  if (missing.length === 0) return { status: 'listed', ...version };
  return { status: 'missing', ...version, missing };
}

async function skippedSettings(claude: Claude, agents: Expected[]): Promise<Missing[]> {
  const nameByFile = new Map(
    agents.flatMap(({ name, settings = [] }) => settings.map((file) => [file, name])),
  );
  const defects = await askAboutFiles(claude, [...nameByFile.keys()]);
  return [...nameByFile].flatMap(([file, name]) => {
    const [defect] = defects.get(file) ?? [];
    return defect
      ? { name, file, reason: `It holds the guard's entries, but ${defect.problem}.` }
      : [];
  });
}

/**
 * A listed name may be another agent's. So Claude Code sees no built-in and no other scope, and is
 * asked twice: with copies of these files alone, to see that they load, and with their whole
 * folder, to see that they win.
 */
async function missingIn(
  claude: Claude,
  folder: string,
  agents: Expected[],
  cwd: string,
): Promise<Missing[]> {
  const copies = fs.mkdtempSync(join(claude.space.folder, 'agents-'));
  for (const file of agents.map((agent) => resolve(cwd, agent.file)).filter(fs.existsSync)) {
    fs.copySync(file, join(copies, relative(folder, file)), { dereference: true });
  }
  const [alone, together] = await allEnded([
    listFolder(claude, copies),
    listFolder(claude, folder),
  ]);
  return agents.flatMap((agent) => {
    const reason = whyMissing(agent.name, resolve(cwd, agent.file), alone, together);
    return reason ? [{ name: agent.name, file: agent.file, reason }] : [];
  });
}

/** Claude Code sees no other agents then, so one listing tells. */
async function missingVia(
  claude: Claude,
  via: NonNullable<Expected['via']>,
  agents: Expected[],
): Promise<Missing[]> {
  const listing = await ('plugin' in via
    ? listPlugin(claude, via.plugin)
    : listJson(claude, via.json));
  return agents.flatMap(({ name, file }) => {
    const reason = whyMissing(name, file, listing, listing);
    return reason ? [{ name, file, reason }] : [];
  });
}

function whyMissing(
  name: string,
  file: string,
  alone: Listing,
  together: Listing,
): string | undefined {
  if (!fs.existsSync(file)) return 'The file does not exist.';
  if (!isListed(alone, name) || !isListed(together, name)) {
    return (
      complaintAbout(together, file) ??
      `Claude Code does not list it as "${name}", and logs no reason.`
    );
  }
  const winner = findWinner(together, name);
  if (!winner || (fs.existsSync(winner) && fs.realpathSync(winner) === fs.realpathSync(file))) {
    return undefined;
  }
  return `Another file has the same name and wins: ${winner}`;
}

function findAgentsFolder(file: string, env: NodeJS.ProcessEnv): string {
  const user = userAgentFolder(env).folder;
  if (file.startsWith(user + sep)) return user;
  const marker = sep + join(CONFIG_FOLDER, AGENTS_FOLDER);
  const at = file.lastIndexOf(marker + sep);
  return at < 0 ? dirname(file) : file.slice(0, at + marker.length);
}
