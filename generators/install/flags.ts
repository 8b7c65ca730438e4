import type { HookKind } from '../wiring/hook-kinds.ts';

export interface WriteFlags {
  user?: boolean;
  force?: boolean;
  dryRun?: boolean;
}

/** What both creating and updating an agent take. */
export interface AgentFlags extends WriteFlags {
  description?: string;
  tools?: string;
  model?: string;
  maxTurns?: string;
  color?: string;
  field?: string[];
  prompt?: string;
  promptFile?: string;
  instruction?: string[];
  mcpServer?: string[];
  set?: string[];
  answers?: string;
  hook?: HookKind;
  allowCommand?: string[];
  allowPath?: string[];
  denyCommand?: string[];
  denyPath?: string[];
  startCheck?: boolean;
  from?: string;
  trust?: boolean;
  probe?: boolean;
  requireProbe?: boolean;
  claude?: string;
}

export interface CreateFlags extends AgentFlags {
  name?: string;
  recommended?: boolean;
  /** As typed, for the equivalent command. The context has its real path. */
  dir?: string;
}
