// Clients that can write to another machine. They may write to a server on this one.
import { hasOption, valuesOf } from '../programs/options.ts';
import type { Arg } from '../types.ts';
import { splitOptions, texts } from './options.ts';
import type { Risk } from './types.ts';

const SENDING = `-d -F -T --data --data-binary --data-raw --data-urlencode --form --json
  --upload-file --post-data --post-file --body-data --body-file`.split(/\s+/);

export const CURL_VALUES = `${SENDING.join(' ')} -A -b -c -D -e -H -m -o -u -w -x -X --connect-timeout
  --cookie --cookie-jar --header --max-time --method --output --output-dir --request --retry
  --retry-delay --user --user-agent --write-out`;

const THIS_MACHINE =
  /^(\w[\w+]*:\/\/)?([^/@]*@)?(([\w.-]+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\]|[\w.-]+\.test|(?=:\d))([:/?]|$)/;
const DATABASE_CLIENT = /^(psql|mysql|mariadb|mongosh|mongo|redis-cli|dropdb|pg_restore)$/;
const CHANGES_DATA =
  /\b(insert|update|delete|drop|truncate|alter|create|grant|flush|del\b|set\b|pg_restore)/i;

export function requestRisk(name: string, args: Arg[], stdin: Arg | undefined): Risk | undefined {
  return writesElsewhere(name, args, stdin)
    ? { command: name, effect: 'would send a change to another machine' }
    : undefined;
}

function writesElsewhere(name: string, args: Arg[], stdin: Arg | undefined): boolean {
  if (name === 'rsync') return /^[^/]+:/.test(splitOptions(args, '-e').operands.at(-1)?.text ?? '');
  if (name === 'curl' || name === 'wget') {
    const parsed = splitOptions(
      args,
      name === 'curl' ? CURL_VALUES : `${SENDING.slice(3).join(' ')} -O --method`,
    );
    const [method] = valuesOf(parsed, '-X', '--request', '--method');
    const sendsBody =
      hasOption(parsed, ...(name === 'curl' ? SENDING : SENDING.slice(3))) &&
      !hasOption(parsed, '-G', '--get');
    const writes = method ? !/^(GET|HEAD|OPTIONS)$/i.test(method.text) : sendsBody;
    const urls = parsed.operands.filter((arg) => !arg.exact || /[.:]/.test(arg.text));
    return writes && urls.some((url) => !THIS_MACHINE.test(url.text));
  }
  if (/^(https?|xh)$/.test(name)) {
    const [method, url] = texts(splitOptions(args, '-a --auth').operands);
    return /^(POST|PUT|PATCH|DELETE)$/i.test(method ?? '') && !THIS_MACHINE.test(url ?? '');
  }
  if (!DATABASE_CLIENT.test(name)) return false;
  const parsed = splitOptions(args, '-h --host');
  const urls = texts(args).filter((word) => /^[\w+]+:\/\/[^/]/.test(word));
  const hosts = [...texts(valuesOf(parsed, '-h', '--host')), ...urls];
  const isRemote = hosts.some((host) => host.includes('.') && !THIS_MACHINE.test(host));
  const request = [name, ...texts(args), stdin?.text].join(' ');
  return (
    isRemote &&
    (CHANGES_DATA.test(request.replace(/\w+_\w+(?<!pg_restore)/g, '')) || hasOption(parsed, '-f'))
  );
}
