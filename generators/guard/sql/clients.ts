import { hasOption, parseOptions, valuesOf } from '../programs/options.ts';
import { checkReader, isReader, programName } from '../programs/readers.ts';
import { asksVersion } from '../programs/versions.ts';
import { refuseCommand } from '../programs/writers.ts';
import { quoted, refuse } from '../refusal.ts';
import { exactText, mayStartWith } from '../shell/args.ts';
import { checkSetting } from '../shell/variables.ts';
import type { Arg, Call } from '../types.ts';
import { checkQuery } from './query.ts';

const SQLITE_FORM = "sqlite3 -readonly -safe app.db 'SELECT ...'";
const PSQL_FORM = "psql -X -d app -c 'SELECT ...'";
export const SQL_WAY = `Use ${SQLITE_FORM} or ${PSQL_FORM}.`;

const SQLITE_OPTIONS = `-readonly -safe -batch -bail -header -noheader -box -column -csv -html -json
  -line -list -markdown -quote -table -tabs -separator= -nullvalue=`;
const SQLITE_DOT_COMMAND =
  /^\.(schema|fullschema|tables|indexes|indices|databases|dbinfo|dump|headers?|mode|width|nullvalue|timer)( [\w %.'"-]*)?$/;

const PSQL_OPTIONS = `-X -A -H -l -q -t -w -x -c: -d: -h: -p: -U: -F= -P=pager|pager=off
  -v=ON_ERROR_STOP=1 --no-psqlrc --command: --dbname: --host: --port: --username: --no-password
  --csv --no-align --tuples-only --expanded --quiet --list --field-separator= --pset=pager|pager=off
  --set=ON_ERROR_STOP=1`;
const PSQL_CONNECTION = /^PG(HOST|PORT|USER|DATABASE|PASSWORD)=/;
const PSQL_DESCRIBE = /^\\(d[a-zA-Z]{0,4}|l|list|z|sf|sv|x|conninfo)\+?( +[\w.*"]+)?;?$/;

/** Accepts a reading query, and the programs that find files and trim output. */
export function checkSqlCall(call: Call): void {
  const name = programName(call);
  const args = call.words.slice(1);
  const isClient = name === 'sqlite3' || name === 'psql';
  if (name === 'git') refuse('this agent reads databases, not git');
  if (asksVersion(name, args) || isReader(name)) {
    checkReader(call, checkSqlCall);
    return;
  }
  if (!isClient) refuseCommand(call);
  call.settings.filter((setting) => !PSQL_CONNECTION.test(setting.text)).forEach(checkSetting);
  if (name === 'psql') checkPsql(args);
  else checkSqlite(args);
}

function checkSqlite(args: Arg[]): void {
  const way = `Use: ${SQLITE_FORM}`;
  // sqlite3 takes each option with one dash or two.
  const oneDash = args.map((arg) => ({ ...arg, text: arg.text.replace(/^--(?=\w+$)/, '-') }));
  const parsed = parseOptions('sqlite3', oneDash, {
    options: SQLITE_OPTIONS,
    noClusters: true,
    way,
  });
  if (!hasOption(parsed, '-readonly') || !hasOption(parsed, '-safe')) {
    refuse('sqlite3 needs -readonly and -safe', way);
  }
  const [database, ...commands] = parsed.operands;
  if (!database || commands.length === 0) {
    refuse('the query must be an argument, where the guard can see it', way);
  }
  if (
    database.several ||
    parsed.operands.some((arg) => mayStartWith(arg, '-')) ||
    database.text.includes('?')
  ) {
    refuse('sqlite3 takes one plain file name, then the query', way);
  }
  const queries = commands.map(exactText).filter((text) => !SQLITE_DOT_COMMAND.test(text));
  const dotCommand = queries.find((text) => text.startsWith('.'));
  if (dotCommand) {
    refuse(
      `${quoted(dotCommand)} is not a reading dot command`,
      'Use .tables, .schema or .indexes.',
    );
  }
  for (const query of queries) checkQuery(query, 'sqlite');
}

function checkPsql(args: Arg[]): void {
  const way = `Use: ${PSQL_FORM}`;
  const parsed = parseOptions('psql', args, { options: PSQL_OPTIONS, way });
  // ~/.psqlrc can hold any command.
  if (!hasOption(parsed, '-X', '--no-psqlrc')) refuse('psql needs -X', way);
  const commands = valuesOf(parsed, '-c', '--command').map(exactText);
  if (commands.length === 0 && !hasOption(parsed, '-l', '--list')) {
    refuse('the query must follow -c, where the guard can see it', way);
  }
  const queries = commands.filter((text) => !PSQL_DESCRIBE.test(text));
  const metaCommand = queries.find((text) => text.startsWith('\\'));
  if (metaCommand) {
    refuse(
      `${quoted(metaCommand)} is not a describing command`,
      "Use -c '\\dt' or -c '\\d table'.",
    );
  }
  for (const query of queries) checkQuery(query, 'postgres');
}
