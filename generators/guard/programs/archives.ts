import { refuse, refuseWrite } from '../refusal.ts';
import { exactText } from '../shell/args.ts';
import type { Arg, ProgramCheck } from '../types.ts';
import { hasOption, parseOptions, valuesOf, withOptions } from './options.ts';

/** Programs that list an archive or print what it holds, without unpacking it. */
export const ARCHIVES: Record<string, ProgramCheck> = {
  tar: checkTar,
  unzip: checkUnzip,
  gzip: checkGzip,
  gunzip: checkGzip,
  zcat: withOptions('zcat', { options: '-f', way: 'Use a form such as: zcat file.gz' }),
  gzcat: withOptions('gzcat', { options: '-f', way: 'Use a form such as: gzcat file.gz' }),
  zipinfo: withOptions('zipinfo', {
    options: '-1 -h -l -t',
    way: 'Use a form such as: zipinfo -1 file.zip',
  }),
};

function checkTar([first, ...rest]: Arg[]): void {
  const way = 'List the archive instead, as in: tar -tzf file.tgz';
  // `tar tzf file` is the old spelling of `tar -tzf file`.
  const isOldStyle = first?.exact && /^[a-z]+f$/i.test(first.text) && !/f./.test(first.text);
  const start = isOldStyle ? { ...first, text: `-${first.text}` } : first;
  if (!start?.text.startsWith('-'))
    refuse('the guard cannot tell what this tar command would do', way);
  const parsed = parseOptions('tar', [start, ...rest], {
    options: '-j -J -O -t -v -x -z -f= --file= --gzip --list --to-stdout --verbose',
    way,
    inOrder: true,
  });
  // GNU tar also takes options after its operands.
  parseOptions('tar', parsed.operands, { options: '', way });
  const prints = hasOption(parsed, '-O', '--to-stdout');
  if (hasOption(parsed, '-x') && !prints) refuseWrite('this would unpack the archive', way);
  // GNU tar reaches `host:file` through a remote shell.
  if (valuesOf(parsed, '-f', '--file').some((file) => /^[^/]*:/.test(exactText(file)))) {
    refuse('tar reads a name with a colon as an archive on another host', way);
  }
}

function checkUnzip(args: Arg[]): void {
  const way = 'List the archive instead, as in: unzip -l file.zip';
  const parsed = parseOptions('unzip', args, { options: '-l -p -q -t', way, inOrder: true });
  parseOptions('unzip', parsed.operands, { options: '', way });
  // In unzip's arguments, an extra dash turns the next option off.
  const negates = args.some((arg) => arg.text === '-' || arg.text === '--');
  if (negates || !hasOption(parsed, '-l', '-p', '-t')) {
    refuseWrite('this would unpack the archive', way);
  }
}

function checkGzip(args: Arg[]): void {
  const way = 'Print the result instead, as in: gzip -dc file.gz';
  const options = '-c -d -l -t -# --decompress --list --stdout --test';
  const parsed = parseOptions('gzip', args, { options, way, inOrder: true });
  parseOptions('gzip', parsed.operands, { options: '', way });
  const prints = hasOption(parsed, '-c', '-l', '-t', '--list', '--stdout', '--test');
  if (parsed.operands.length > 0 && !prints)
    refuseWrite('gzip would replace the file with its result', way);
}
