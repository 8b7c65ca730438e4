import { copyFileSync, existsSync, mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { asRefusal } from '../errors.ts';
import { userFolder } from '../files/scope.ts';
import { mainCheckout } from '../hooks/worktree.ts';
import { type Claude, identifyClaude, type NoAnswer } from './claude.ts';
import { complaintAbout, isListed, type Listing, listView, winnerOf } from './listing.ts';
import { allEnded, type Sandbox, withSandbox } from './sandbox.ts';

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
}

export interface Missing extends Expected {
  reason: string;
}

export interface ProbeResult {
  status: 'listed' | 'missing' | 'skipped';
  claudeVersion?: string;
  /** Why the probe was skipped. Like a missing agent's reason, it quotes other programs: print it through `plain`. */
  reason?: string;
  missing?: Missing[];
}

export type AgentList = { status: 'listed'; claudeVersion: string; names: string[] } | Skipped;

interface Skipped {
  status: 'skipped';
  claudeVersion?: string;
  reason: string;
}

/** Asks the real Claude Code whether it loads these very files under these names. */
export function probe(options: ProbeOptions & { expected: Expected[] }): Promise<ProbeResult> {
  const { cwd, env, expected } = options;
  return withClaude(options, async (sandbox, claude): Promise<ProbeResult | NoAnswer> => {
    const folderOf = ({ file }: Expected): string => agentsFolderOf(resolve(cwd, file), env);
    const missing: Missing[] = [];
    for (const folder of new Set(expected.map(folderOf))) {
      const agents = expected.filter((agent) => folderOf(agent) === folder);
      const found = await missingIn(sandbox, claude, folder, agents, cwd);
      if ('reason' in found) return found;
      missing.push(...found);
    }
    const claudeVersion = claude.version;
    return missing.length > 0 ? { status: 'missing', claudeVersion, missing } : { status: 'listed', claudeVersion };
  });
}

/** The names that Claude Code lists when started in `cwd`: project, user and, unless turned off, built-in agents. */
export function listAgents(options: ProbeOptions & { builtIns?: boolean }): Promise<AgentList> {
  const { cwd, env, builtIns = true } = options;
  return withClaude(options, async (sandbox, claude): Promise<AgentList | NoAnswer> => {
    const user = join(userFolder(env), 'agents');
    const listing = await listView(sandbox, claude, { project: projectFolders(cwd, env), user, builtIns });
    if ('reason' in listing) return listing;
    return { status: 'listed', claudeVersion: claude.version, names: listing.line.split(', ').filter(Boolean) };
  });
}

async function withClaude<T extends { status: string }>(
  { cwd, env, claude: name }: ProbeOptions,
  ask: (sandbox: Sandbox, claude: Claude) => Promise<T | NoAnswer>,
): Promise<T | Skipped> {
  try {
    return await withSandbox(env, async (sandbox): Promise<T | Skipped> => {
      const claude = await identifyClaude(sandbox, cwd, name);
      if ('reason' in claude) return { status: 'skipped', reason: claude.reason };
      const answer = await ask(sandbox, claude);
      return 'status' in answer ? answer : { status: 'skipped', claudeVersion: claude.version, reason: answer.reason };
    });
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    return { status: 'skipped', reason: `Its scratch folder could not be set up: ${asRefusal(error).message}` };
  }
}

/**
 * A listed name may be another agent's. So Claude Code sees no built-in and no other scope, and is asked twice:
 * with copies of these files alone, to see that they load, and with their whole folder, to see that they win.
 */
async function missingIn(
  sandbox: Sandbox,
  claude: Claude,
  folder: string,
  agents: Expected[],
  cwd: string,
): Promise<Missing[] | NoAnswer> {
  const copies = mkdtempSync(join(sandbox.folder, 'agents-'));
  for (const file of agents.map((agent) => resolve(cwd, agent.file)).filter(existsSync)) {
    const copy = join(copies, relative(folder, file));
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(file, copy);
  }
  const list = (shown: string): Promise<Listing | NoAnswer> =>
    listView(sandbox, claude, { project: [shown], builtIns: false });
  const [alone, together] = (await allEnded([list(copies), list(folder)])) as [Listing | NoAnswer, Listing | NoAnswer];
  if ('reason' in alone) return alone;
  if ('reason' in together) return together;
  return agents.flatMap((agent) => {
    const reason = whyMissing(agent.name, resolve(cwd, agent.file), alone, together);
    return reason ? [{ ...agent, reason }] : [];
  });
}

function whyMissing(name: string, file: string, alone: Listing, together: Listing): string | undefined {
  if (!existsSync(file)) return 'The file does not exist.';
  if (!isListed(alone, name) || !isListed(together, name)) {
    return complaintAbout(together, file) ?? `Claude Code does not list it as "${name}", and logs no reason.`;
  }
  const winner = winnerOf(together, name);
  if (!winner || (existsSync(winner) && realpathSync(winner) === realpathSync(file))) return undefined;
  return `Another file has the same name and wins: ${winner}`;
}

function agentsFolderOf(file: string, env: NodeJS.ProcessEnv): string {
  const user = join(userFolder(env), 'agents');
  if (file.startsWith(user + sep)) return user;
  const marker = `${sep}.claude${sep}agents`;
  const at = file.lastIndexOf(marker + sep);
  return at < 0 ? dirname(file) : file.slice(0, at + marker.length);
}

/** Every `.claude/agents` that Claude Code reads as the project's when started in `cwd`, nearest first. */
function projectFolders(cwd: string, env: NodeJS.ProcessEnv): string[] {
  if (cwd === (env.HOME ?? env.USERPROFILE)) return [];
  const own = [join(cwd, '.claude', 'agents')].filter(existsSync);
  if (!existsSync(join(cwd, '.git')))
    return dirname(cwd) === cwd ? own : [...own, ...projectFolders(dirname(cwd), env)];
  const main = mainCheckout(cwd);
  return own.length === 0 && main ? [join(main, '.claude', 'agents')] : own;
}
