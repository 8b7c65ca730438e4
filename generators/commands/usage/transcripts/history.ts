// Turns the transcripts on disk into runs, counting each message once.

import { basename, join } from 'node:path';
import fs from 'fs-extra';
import { isSystemError } from '../../../shared/errors.ts';
import {
  isFolderOf,
  type LaunchFolder,
  launchFolders,
  leadsTo,
  listLaunchFolder,
  mayBeBelow,
  placeIn,
  type TranscriptFile,
} from './files.ts';
import { firstCwd, parseRow, stringOf } from './rows.ts';
import { type AgentRun, addTurns, newRun } from './run.ts';
import { type Delegations, readDelegations, readMessageIds, readStoppedStarts } from './session.ts';
import { readTranscript, type ToolCall, type Transcript, type Turn } from './transcript.ts';

/** Older versions used ids of seven digits, which two sessions can share by chance. */
const UNIQUE_ID_LENGTH = 16;

interface HistoryOptions {
  /** The `projects` folder in Claude Code's config folder. */
  folder: string;
  /** The project's root, and those of its worktrees. */
  checkouts: string[];
  allProjects: boolean;
  since: number;
}

export interface History {
  runs: AgentRun[];
  /** `changed` is when a session was last written to. */
  sessions: { changed: number; isHere: boolean }[];
  /** By the id of the call, since a forked session repeats its parent's calls. */
  stoppedStarts: Map<unknown, { agent: string; isHere: boolean }>;
  unreadableLines: number;
  unreadableFiles: Set<string>;
}

interface Meta {
  agentType?: string;
  /** The call that started the agent. */
  toolUseId?: string;
  isFork: boolean;
}

export function readHistory(options: HistoryOptions): History {
  const reader = new HistoryReader(options);
  for (const path of launchFolders(options.folder)) reader.readFolder(path);
  return reader.history;
}

class HistoryReader {
  readonly history: History = {
    runs: [],
    sessions: [],
    stoppedStarts: new Map(),
    unreadableLines: 0,
    unreadableFiles: new Set(),
  };
  private readonly countedMessages = new Set<string>();
  private readonly runsById = new Map<string, AgentRun>();
  private readonly sessionsCounted = new Set<string>();
  private readonly delegations = new Map<string, Delegations | undefined>();

  constructor(private readonly options: HistoryOptions) {}

  readFolder(path: string): void {
    const mayBeHere = this.mayBeHere(path);
    if (!mayBeHere && !this.options.allProjects) return;
    const folder = listLaunchFolder(path, this.options.since);
    for (const unreadable of folder.unreadableFolders) this.history.unreadableFiles.add(unreadable);
    for (const { path: session, changed } of folder.sessions) {
      const isHere = mayBeHere && this.isHere(folder, this.attempt(firstCwd, session));
      if (!isHere && !this.options.allProjects) continue;
      this.history.sessions.push({ changed, isHere });
      for (const { callId, agent, time } of this.attempt(readStoppedStarts, session) ?? []) {
        if (time >= this.options.since) this.history.stoppedStarts.set(callId, { agent, isHere });
      }
    }
    const files = folder.agents.map((file) => ({ file, meta: readMeta(file.path) }));
    // A fork repeats its parent's messages, so the parent has to claim them first.
    files.sort((left, right) => Number(left.meta.isFork) - Number(right.meta.isFork));
    for (const { file, meta } of files) this.readAgent(folder, file, meta);
    this.delegations.clear();
  }

  private readAgent(folder: LaunchFolder, file: TranscriptFile, meta: Meta): void {
    const transcript = this.attempt(readTranscript, file.path);
    if (!transcript) return;
    const isHere = this.isHere(folder, transcript.cwd);
    if (!isHere && !this.options.allProjects) return;
    this.history.unreadableLines += transcript.unreadableLines;

    const sessionId = basename(file.sessionId ?? transcript.sessionId ?? '');
    const session = join(folder.path, `${sessionId}.jsonl`);
    const turns = this.ownTurns(transcript, meta, session);
    const isReplay = turns.length < transcript.turns.length;
    const earlier = this.runsById.get(file.agentId);
    let run = isReplay || file.agentId.length >= UNIQUE_ID_LENGTH ? earlier : undefined;
    if (!run) {
      const start = isReplay ? turns[0] : transcript;
      if (!start || (!start.timestamp && turns.length === 0)) return;
      const time = Date.parse(start.timestamp ?? '') || file.changed;
      const agent =
        meta.agentType ??
        transcript.agentType ??
        this.delegationsOf(session)?.types.get(file.agentId);
      run = newRun({ agent, time, changed: file.changed, isHere });
      this.runsById.set(file.agentId, run);
      if (time >= this.options.since) this.history.runs.push(run);
    }
    addTurns(run, turns);
    if (run.endsInCall && this.delegationsOf(session)?.completed.has(file.agentId)) {
      run.isCompleted = true;
    }
  }

  /** Leaves out the turns that the file only repeats, and claims the rest. */
  private ownTurns({ turns, startsAgents }: Transcript, meta: Meta, session: string): Turn[] {
    // A fork's copy of its parent ends with the call that started it.
    const isStart = ({ id }: ToolCall): boolean => id !== undefined && id === meta.toolUseId;
    const mayBeFork = meta.isFork || startsAgents;
    const start = mayBeFork ? turns.findIndex(({ calls }) => calls.some(isStart)) : -1;
    const mayRepeatSession = mayBeFork && start < 0;
    if (mayRepeatSession && !this.sessionsCounted.has(session) && fs.existsSync(session)) {
      this.sessionsCounted.add(session);
      for (const id of this.attempt(readMessageIds, session) ?? []) this.countedMessages.add(id);
    }
    const own: Turn[] = [];
    for (const turn of turns.slice(start + 1)) {
      if (this.countedMessages.has(turn.id)) continue;
      this.countedMessages.add(turn.id);
      own.push(turn);
    }
    return own;
  }

  private delegationsOf(session: string): Delegations | undefined {
    if (!this.delegations.has(session) && fs.existsSync(session)) {
      this.delegations.set(session, this.attempt(readDelegations, session));
    }
    return this.delegations.get(session);
  }

  private mayBeHere(folder: string): boolean {
    return this.options.checkouts.some((checkout) => mayBeBelow(folder, checkout));
  }

  /** A folder's name alone cannot tell `app/web` from `app-web`, so the recorded path decides. */
  private isHere({ path }: LaunchFolder, cwd: string | undefined): boolean {
    const { checkouts } = this.options;
    if (!this.mayBeHere(path)) return false;
    if (cwd !== undefined && placeIn(checkouts, cwd) !== undefined) return true;
    // A session may have left the folder that it was launched in.
    const hasLeft = cwd === undefined || !leadsTo(path, cwd);
    return hasLeft && checkouts.some((checkout) => isFolderOf(path, checkout));
  }

  /** A file that cannot be read is counted, and does not stop the report. */
  private attempt<Result>(read: (file: string) => Result, file: string): Result | undefined {
    try {
      return read(file);
    } catch (error) {
      if (!isSystemError(error)) throw error;
      this.history.unreadableFiles.add(file);
      return undefined;
    }
  }
}

/** Older versions write no such file. Without it, other rows say which agent it was. */
function readMeta(transcript: string): Meta {
  let values: Record<string, unknown> = {};
  try {
    values = { ...parseRow(fs.readFileSync(transcript.replace(/\.jsonl$/, '.meta.json'), 'utf8')) };
  } catch (error) {
    if (!isSystemError(error)) throw error;
  }
  const agentType = stringOf(values.agentType);
  return {
    // A teammate's `agentType` is the name that it was given in its team.
    agentType: stringOf(values.customAgentType) ?? agentType,
    toolUseId: stringOf(values.toolUseId),
    isFork: values.isFork === true || agentType === 'fork',
  };
}
