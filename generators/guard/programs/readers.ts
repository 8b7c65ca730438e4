import { refuse } from '../refusal.ts';
import { exactText } from '../shell/args.ts';
import { checkSetting } from '../shell/variables.ts';
import type { Call, CallCheck, ProgramCheck } from '../types.ts';
import { ARCHIVES } from './archives.ts';
import { checkAwk } from './awk.ts';
import { BUILTINS } from './builtins.ts';
import { checkCompose, checkDocker } from './docker.ts';
import { FILTERS } from './filters.ts';
import { checkFind } from './find.ts';
import { checkGh } from './gh.ts';
import { checkGit } from './git.ts';
import { asksInstalledVersion } from './installed-tools.ts';
import { INTERPRETERS } from './interpreters.ts';
import { PACKAGE_MANAGERS } from './packages.ts';
import { checkLoadsNoProjectCode } from './project-code.ts';
import { SEARCHERS } from './search.ts';
import { checkSed } from './sed.ts';
import { SYSTEM_LISTINGS } from './system.ts';
import { asksVersion } from './versions.ts';
import { WRAPPERS } from './wrappers.ts';
import { refuseCommand } from './writers.ts';

/** No argument makes these write a file or start a program of its choice, on Linux or macOS. */
const ALWAYS_READING = `
  : b2sum basename bc cat cksum cmp column comm cut df diff dirname du echo expand expr false fmt
  fold free getconf groups head hexdump id join jq locale ls lsb_release lsblk lscpu md5
  md5sum nl nproc numfmt od paste pdffonts pdfinfo pidof printenv ps pstree pwd readlink realpath
  rev seq sha1sum sha256sum sha512sum shasum sleep stat strings sw_vers tac tail tr true tty type
  uname unexpand uptime vm_stat wc which whoami`;

/** Programs that are mostly used to read. */
const READING_PROGRAMS: Record<string, ProgramCheck> = {
  ...Object.fromEntries((ALWAYS_READING.match(/\S+/g) ?? []).map((name) => [name, () => {}])),
  ...ARCHIVES,
  ...BUILTINS,
  ...FILTERS,
  ...SEARCHERS,
  ...SYSTEM_LISTINGS,
  ...WRAPPERS,
  awk: checkAwk,
  find: checkFind,
  git: checkGit,
  sed: checkSed,
};

/** Programs that mostly do other work, and have some reading forms. */
const DEVELOPER_TOOLS: Record<string, ProgramCheck> = {
  ...INTERPRETERS,
  ...PACKAGE_MANAGERS,
  docker: checkDocker,
  'docker-compose': checkCompose,
  gh: checkGh,
};

/** Where the system and its package manager put programs. A project cannot put files there. */
const SYSTEM_FOLDER = /^(\/usr|\/usr\/local|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/;

export function isReader(name: string): boolean {
  return Object.hasOwn(READING_PROGRAMS, name);
}

/** The name of the program that a call starts: `/usr/bin/wc` is `wc`. */
export function programName({ words: [program] }: Call): string {
  if (!program) refuse('a command has no program');
  return exactText(program).replace(SYSTEM_FOLDER, '');
}

/** Accepts a call that only reads. `run` judges what it starts in turn, as `timeout` does. */
export function checkReader(call: Call, run: CallCheck): void {
  const name = programName(call);
  const args = call.words.slice(1);
  const programs = isReader(name) ? READING_PROGRAMS : DEVELOPER_TOOLS;
  if (!asksVersion(name, args) && !asksInstalledVersion(call)) {
    if (!Object.hasOwn(programs, name)) refuseCommand(call);
    programs[name]?.(args, call, run);
  }
  // A wrapper hands its settings on to the command that it starts.
  if (!Object.hasOwn(WRAPPERS, name)) call.settings.forEach(checkSetting);
  checkLoadsNoProjectCode(name, call);
}
