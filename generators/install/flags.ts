import type { HookKind } from '../wiring/hook-kinds.ts';

export interface WriteFlags {
  user?: boolean;
  force?: boolean;
  dryRun?: boolean;
}

export interface ProbeFlags {
  probe?: boolean;
  requireProbe?: boolean;
  claude?: string;
}

/** What a policy allows and denies, and whether the start check is added. */
export interface PolicyFlags {
  allowCommand?: string[];
  allowPath?: string[];
  denyCommand?: string[];
  denyPath?: string[];
  startCheck?: boolean;
}

/** What both creating and updating an agent take. */
export interface AgentFlags extends WriteFlags, PolicyFlags, ProbeFlags {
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
  from?: string;
  trust?: boolean;
}

export interface CreateFlags extends AgentFlags {
  name?: string;
  recommended?: boolean;
  /** As typed, for the equivalent command. The context has its real path. */
  dir?: string;
}
