import type { CommandSpec } from '../command.ts';

export const COMMANDS: CommandSpec[] = [];
