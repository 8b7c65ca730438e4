import { quoted, refuse, refuseWrite } from '../refusal.ts';
import { sourceOf } from '../shell/args.ts';
import type { Call } from '../types.ts';

/*
 * These lists decide nothing: the call is refused either way. They only mark the refusal as one of
 * a known write, so that no report advises the user to allow that command.
 */

const WRITING_PROGRAMS =
  `chgrp chmod chown cp dd install kill killall ln mkdir mkfifo mktemp mv patch
  pkill rm rmdir rsync scp shred sudo tee touch truncate unlink zip`.split(/\s+/);

const WRITING_SUBCOMMANDS = `add am apply cancel checkout cherry-pick ci clean clone close comment
  commit create delete down download edit fetch gc get i init install kill link merge mv prune
  publish pull push ready rebase remove reopen rerun reset restart restore revert review rm rmi set
  start stop switch sync tidy uninstall up update update-ref upgrade`.split(/\s+/);

/** Refuses a command that no reader covers. Its second line will list the allowed commands. */
export function refuseCommand(call: Call): never {
  const line = quoted(sourceOf(call.words));
  const program = call.words[0]?.text.split('/').at(-1) ?? '';
  const why = `${line} is not a command that this agent may run`;
  if (WRITING_PROGRAMS.includes(program)) refuseWrite(why);
  refuse(why);
}

export function refuseSubcommand(verb: string, why: string, way?: string): never {
  if (WRITING_SUBCOMMANDS.includes(verb)) refuseWrite(why, way);
  refuse(why, way);
}
