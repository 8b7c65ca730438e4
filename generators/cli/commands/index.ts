import type { CommandSpec } from '../command.ts';
import { check } from './check.ts';
import { rehearse } from './rehearse.ts';
import { list, registryCheck, registryInit } from './templates.ts';
import { remove, status, update } from './upkeep.ts';

export const COMMANDS: CommandSpec[] = [
  list,
  check,
  rehearse,
  status,
  update,
  remove,
  registryInit,
  registryCheck,
];
