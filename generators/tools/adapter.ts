// One adapter for each other coding tool. Its half that maps the tool's calls to the guard's ships
// in guard.cjs, and so lies in guard/tools/.
import type { Powers } from '../agent/powers/powers.ts';
import type { Limits } from '../guard/tools/limits.ts';
import type { ProgramRun, RunOptions } from '../shared/process.ts';

export interface Adapter {
  /** The value of `--tool`, and the name of its program. */
  id: string;
  title: string;
  /** Files and folders which show that a repo uses it. */
  signs: string[];
  /** Undefined if it runs Claude Code's files as they are. */
  format?: Format;
  /** Where it runs those files without their hooks, as the end of a sentence. */
  skipsHooks?: { where: string; hint: string };
  /** Undefined if it cannot be run without an account. */
  program?: Program;
}

export type ExportAdapter = Adapter & { format: Format };
export type RunnableAdapter = Adapter & { program: Program };

/** An agent of this repo, as Claude Code runs it. */
export interface AgentDefinition {
  name: string;
  description: string;
  prompt: string;
  powers: Powers;
  /** The parts of the project's settings that also limit it, such as `deny rules`. */
  projectLimits: string[];
}

export interface WrittenAgent {
  text: string;
  /** What the guard is to enforce. Undefined where no guard runs. */
  limits?: Limits & { unlocks?: string[] };
  /** How it differs from its source, as sentences for the user. */
  notes: string[];
}

/** How a tool stores agents. The paths of the plugin and the hook start at `folder`. */
export interface Format {
  folder: string;
  /** From the project's root, as `folder` is. */
  agentsFolder: string;
  /** Of an agent's file. */
  extension: string;
  /** Names that the tool's main session goes by. */
  reservedNames?: string[];
  /** The fields that it carries over, beside the name, description and tool lists. */
  carries: string[];
  write: (agent: AgentDefinition) => WrittenAgent;
  /** A file of ours that calls the guard, and its place among our templates. */
  plugin?: { file: string; template: string };
  /** Our PreToolUse entry, in a file that also holds the user's hooks. */
  hook?: { file: string; entry: object };
  /** What the user must know of every export to this tool. */
  caveat: string;
}

/** A call as the model makes it. A text in place of arguments goes to a freeform tool. */
export interface ModelCall {
  name: string;
  namespace?: string;
  args: object | string;
}

/** A scratch home and project, and the address of the mock model. */
export interface Scratch {
  home: string;
  project: string;
  url: string;
}

export type RunTool = (
  args: string[],
  options?: Pick<RunOptions, 'input' | 'endInputAt'>,
) => Promise<ProgramRun>;

interface Program {
  /** Points the tool at the mock, with updates and telemetry off. Gives its variables. */
  configure: (scratch: Scratch) => NodeJS.ProcessEnv;
  /** Arguments that print the agents which load, with no model call. */
  listArgs: string[];
  /** Undefined if the output holds no list. */
  readList: (output: string) => string[] | undefined;
  /** Arguments for a headless run in which nothing but the agents' own limits stops a call. */
  runArgs: (prompt: string) => string[];
  shell: (command: string) => ModelCall;
  write: (file: string) => ModelCall;
  /** Starts an agent, or the tool's default one, and waits for it. One call for each turn. */
  delegate: (agent: string | undefined, prompt: string) => ModelCall[];
  /** For a tool that skips our hook until the user trusts it. */
  trust?: {
    /** Whether it runs the hook of the project at `root`. `env` is the user's own. */
    isGiven: (
      run: RunTool,
      scratch: Scratch,
      root: string,
      env: NodeJS.ProcessEnv,
    ) => Promise<boolean | undefined>;
    step: string;
  };
}
