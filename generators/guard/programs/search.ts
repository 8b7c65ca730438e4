import fs from 'node:fs';
import path from 'node:path';
import type { Arg, Call, ProgramCheck } from '../types.ts';
import { parseOptions, withOptions } from './options.ts';

/** In Claude Code's shell, grep is ugrep, which can run filters and save its configuration. */
const GREP_OPTIONS = `
  -# -a -b -c -E -F -G -h -H -i -I -l -L -n -o -P -q -r -R -s -T -U -v -w -x -z -Z -A= -B= -C= -m=
  -e: -f= --after-context= --before-context= --context= --max-count= --regexp: --file= --include=
  --exclude= --exclude-dir= --color? --colour? --binary-files= --label= --basic-regexp
  --extended-regexp --fixed-strings --perl-regexp --ignore-case --invert-match --word-regexp
  --line-regexp --count --files-with-matches --files-without-match --only-matching --quiet --silent
  --no-messages --byte-offset --with-filename --no-filename --line-number --null --null-data --text
  --recursive --dereference-recursive --line-buffered --no-group-separator --group-separator=`;

const RIPGREP_OPTIONS = `
  -0 -a -b -c -F -H -i -I -l -L -n -N -o -p -P -q -s -S -u -U -v -w -x -. -A= -B= -C= -d= -E= -f=
  -g= -j= -m= -M= -t= -T= -e: -r: --regexp: --replace: --file= --glob= --iglob= --type= --type-not=
  --type-add= --type-list --after-context= --before-context= --context= --context-separator=
  --max-count= --max-depth= --max-columns= --max-columns-preview --max-filesize= --color= --sort=
  --sortr= --encoding= --engine= --threads= --ignore-file= --files --files-with-matches
  --files-without-match --count --count-matches --fixed-strings --ignore-case --smart-case
  --case-sensitive --word-regexp --line-regexp --invert-match --only-matching --multiline
  --multiline-dotall --pcre2 --hidden --follow --unrestricted --no-ignore --no-ignore-vcs
  --no-config --no-messages --line-number --no-line-number --column --heading --no-heading
  --with-filename --no-filename --json --vimgrep --pretty --stats --trim --null --quiet --text
  --binary --crlf --passthru --line-buffered --include-zero --no-ignore-parent --no-ignore-dot
  --no-require-git --byte-offset --null-data --path-separator=`;

export const SEARCHERS: Record<string, ProgramCheck> = {
  grep: checkGrep,
  egrep: checkGrep,
  fgrep: checkGrep,
  rg: withOptions('rg', {
    options: RIPGREP_OPTIONS,
    way: "Use a form such as: rg -n -g '*.ts' -e 'pattern' src",
  }),
  fd: withOptions('fd', {
    options: `-0 -1 -a -F -g -H -i -I -L -p -s -u -d= -e= -E= -t= --hidden --no-ignore --glob
      --full-path --absolute-path --type= --extension= --exclude= --max-depth= --max-results=
      --changed-within= --color=`,
    way: 'Use a form such as: fd -e ts pattern src',
  }),
};

function checkGrep(args: Arg[], call: Call): void {
  // `xargs grep` gets the system's grep, and no file name can make the GNU or the BSD one write.
  const trustsNames = call.wrapped && !systemGrepIsUgrep(call.words[0]?.text ?? 'grep');
  parseOptions('grep', trustsNames ? args.map(asFileName) : args, {
    options: GREP_OPTIONS,
    way: "Use a form such as: grep -rn --include='*.ts' -e 'pattern' src",
  });
}

function asFileName(arg: Arg): Arg {
  return arg.exact || arg.text ? arg : { ...arg, text: './' };
}

function systemGrepIsUgrep(name: string): boolean {
  const files = (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((folder) => path.resolve(folder, name));
  return files.some(
    (file) => fs.existsSync(file) && /^ug/.test(path.basename(fs.realpathSync(file))),
  );
}
