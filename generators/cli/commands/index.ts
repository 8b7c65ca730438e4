import type { CommandSpec } from '../command.ts';
import { adopt } from './adopt.ts';
import { check } from './check.ts';
import { exportAgents } from './export.ts';
import { list } from './list.ts';
import { registryCheck } from './registry-check.ts';
import { registryInit } from './registry-init.ts';
import { rehearse } from './rehearse.ts';
import { remove } from './remove.ts';
import { status } from './status.ts';
import { update } from './update.ts';
import { usage } from './usage.ts';

export const COMMANDS: CommandSpec[] = [
  list,
  check,
  adopt,
  rehearse,
  status,
  usage,
  update,
  remove,
  exportAgents,
  registryInit,
  registryCheck,
];
