// Clients that can write to another machine. They may write to a server on this one.

import { hasOption, type Parsed, valuesOf } from '../programs/options.ts';
import type { Arg } from '../types.ts';
import { splitOptions } from './options.ts';
import { findRow, isOneOf, texts } from './tables.ts';
import type { Risk } from './types.ts';

const CURL_BODY = `-d -F -T --data --data-binary --data-raw --data-urlencode --form --json --upload-file`;
const WGET_BODY = '--post-data --post-file --body-data --body-file';

/** The options that take a value. */
export const CURL_VALUES = `${CURL_BODY} -A -b -c -D -e -H -m -o -u -w -x -X --connect-timeout
  --cookie --cookie-jar --header --max-time --output --output-dir --request --retry --retry-delay
  --user --user-agent --write-out`;
export const WGET_VALUES = `${WGET_BODY} -O -P --header --method --output-document`;

const THIS_MACHINE =
  /^([\w+]+:\/\/)?([^/@]*@)?(([\w.-]+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\]|[\w.-]+\.test|(?=:\d))([:/?]|$)/;
const CHANGES_DATA =
  /\b(insert(One|Many)?|update(One|Many)?|delete(One|Many)?|drop\w*|truncate|alter|create|grant|flush\w*|del|set|pg_restore)\b/i;

/** Whether each sends a change to another machine. */
const CLIENTS: Record<string, (args: Arg[], name: string, stdin: Arg | undefined) => boolean> = {
  curl: (args) => sendsRequest(splitOptions(args, CURL_VALUES), CURL_BODY),
  wget: (args) => sendsRequest(splitOptions(args, WGET_VALUES), WGET_BODY),
  'http|https|xh': (args) => {
    const [method, url = ''] = texts(splitOptions(args, '-a --auth').operands);
    return isOneOf(method?.toUpperCase(), 'POST|PUT|PATCH|DELETE') && !THIS_MACHINE.test(url);
  },
  rsync: (args) => /^[^/]+:/.test(splitOptions(args, '-e').operands.at(-1)?.text ?? ''),
  'psql|mysql|mariadb|mongosh|mongo|redis-cli|dropdb|pg_restore': changesRemoteData,
};

export function findRequestRisk(name: string, args: Arg[], stdin?: Arg): Risk | undefined {
  const writes = findRow(CLIENTS, [name])?.row(args, name, stdin);
  return writes ? { command: name, effect: 'would send a change to another machine' } : undefined;
}

function sendsRequest(parsed: Parsed, bodyOptions: string): boolean {
  const [method] = valuesOf(parsed, '-X', '--request', '--method');
  const hasBody = hasOption(parsed, ...bodyOptions.split(' ')) && !hasOption(parsed, '-G', '--get');
  const writes = method ? !isOneOf(method.text.toUpperCase(), 'GET|HEAD|OPTIONS') : hasBody;
  const urls = parsed.operands.filter((arg) => !arg.exact || /[.:]/.test(arg.text));
  return writes && urls.some((url) => !THIS_MACHINE.test(url.text));
}

/** A host without a dot is taken for this machine, or a container on it. */
function changesRemoteData(args: Arg[], name: string, stdin: Arg | undefined): boolean {
  const parsed = splitOptions(args, '-h --host');
  const urls = texts(args).filter((word) => /^[\w+]+:\/\/[^/]/.test(word));
  const hosts = [...texts(valuesOf(parsed, '-h', '--host')), ...urls];
  const isRemote = hosts.some((host) => host.includes('.') && !THIS_MACHINE.test(host));
  const request = [name, ...texts(args), stdin?.text].join(' ');
  return isRemote && (CHANGES_DATA.test(request) || hasOption(parsed, '-f'));
}
