import type { CommandSpec } from '../command.ts';
import { check } from './check.ts';

export const COMMANDS: CommandSpec[] = [check];
