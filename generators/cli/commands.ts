import { adopt } from '../commands/adopt/command.ts';
import { check } from '../commands/check/command.ts';
import type { CommandSpec } from '../commands/define.ts';
import { exportAgents } from '../commands/export/command.ts';
import { list } from '../commands/list/command.ts';
import { registryCheck } from '../commands/registry-check/command.ts';
import { registryInit } from '../commands/registry-init/command.ts';
import { rehearse } from '../commands/rehearse/command.ts';
import { remove } from '../commands/remove/command.ts';
import { rename } from '../commands/rename/command.ts';
import { status } from '../commands/status/command.ts';
import { update } from '../commands/update/command.ts';
import { usage } from '../commands/usage/command.ts';

export const COMMANDS: CommandSpec[] = [
  list,
  check,
  adopt,
  rehearse,
  status,
  usage,
  update,
  rename,
  remove,
  exportAgents,
  registryInit,
  registryCheck,
];
