import { quoted, refuse, refuseWrite } from '../refusal.ts';
import { SQL_CALLABLE } from './functions.ts';

export type Dialect = 'sqlite' | 'postgres';

const QUERY_WAY = 'Send SELECT, WITH ... SELECT or EXPLAIN, using built-in functions only.';

/**
 * Space, line comment, quoted name, word and number. A number must end clearly: `1.e1into` is two
 * words.
 */
const COMMON_TOKENS = [
  /[ \t\n]+|--[^\n\r]*|"[^"]*"/,
  /[a-z_\x80-\uffff][\w\x80-\uffff]*/,
  /\d+(\.\d*)?(e[-+]?\d+)?(?![\w.\x80-\uffff])/,
];

/**
 * Block comment, string and sign. What an engine could read otherwise, such as `$$...$$` or `'\''`,
 * is left out.
 */
const DIALECT_TOKENS = {
  sqlite: [/\/\*.*?\*\//, /'[^']*'|`[^`]*`|\[[^\]]*\]/, /\/(?!\*)|[-+*%<>=!|&~(),.;]/],
  postgres: [/\/\*((?!\/\*|\*\/).)*\*\//, /'[^']*(?<!\\)'/, /\/(?!\*)|[-+*%<>=!|&~^@#?:()[\],.;]/],
};

const READING_START =
  /^(explain (query plan |\( [\w ,]+ \) |(analy[sz]e |verbose )*))?(\( )*(select|with|values|table) /;
const WRITING_START = /^(alter|create|delete|drop|grant|insert|replace|revoke|truncate|update) /;
const READING_PRAGMAS = [
  /^pragma (\w+ \. )?(table_x?info|table_list|index_(list|x?info))( \( \S+ \))?$/,
  /^pragma (\w+ \. )?(foreign_key_(list|check)|(integrity|quick)_check)( \( \S+ \))?$/,
  // With a value, these would set it.
  /^pragma (\w+ \. )?(database_list|compile_options|encoding|foreign_keys|freelist_count)$/,
  /^pragma (\w+ \. )?(journal_mode|page_(count|size)|(schema|user)_version)$/,
];

/** PostgreSQL also calls a function that is written like a column: `t.nextval`. */
const CALLS_AS_COLUMN = [
  /\) \. [\w"]/,
  /\. "?(nextval|dblink|lo_(unlink|creat|import))/,
  /\. "?pg_(terminate|cancel|advisory|try_|sleep|read_|ls_|drop_|create_|stat_reset|promote|log_)/,
];

/** Accepts statements that only read, one or several. */
export function checkQuery(sql: string, dialect: Dialect): void {
  const statements: string[][] = [[]];
  for (const token of tokensOf(sql, dialect)) {
    if (token === ';') statements.push([]);
    else statements.at(-1)?.push(token);
  }
  if (statements.length > 1 && statements.at(-1)?.length === 0) statements.pop();
  for (const tokens of statements) checkStatement(tokens, sql, dialect);
}

function checkStatement(tokens: string[], sql: string, dialect: Dialect): void {
  const text = tokens.join(' ');
  const inspections = dialect === 'sqlite' ? READING_PRAGMAS : [/^show [\w. ]+$/];
  if (inspections.some((form) => form.test(text))) return;
  if (WRITING_START.test(text)) {
    refuseWrite(`${quoted(sql.trim())} is not a reading query`, QUERY_WAY);
  }
  if (!READING_START.test(text)) refuse(`${quoted(sql.trim())} is not a reading query`, QUERY_WAY);
  const writes = tokens.find(
    (token, index) =>
      /^(insert|update|delete|into)$/.test(token) ||
      (token === 'share' && /^(for|key)$/.test(tokens[index - 1] ?? '')),
  );
  if (writes) {
    refuseWrite(
      `${writes.toUpperCase()} writes or locks`,
      `${QUERY_WAY} Put a column of that name in "quotes".`,
    );
  }
  if (dialect === 'postgres' && CALLS_AS_COLUMN.some((form) => form.test(text))) {
    refuse('this could call a function that writes', QUERY_WAY);
  }
  checkFunctions(tokens);
}

/** In lower case, without spaces and comments, and with the content of strings left out. */
function tokensOf(sql: string, dialect: Dialect): string[] {
  const pattern = new RegExp(
    [...COMMON_TOKENS, ...DIALECT_TOKENS[dialect]].map(({ source }) => source).join('|'),
    'isy',
  );
  const tokens: string[] = [];
  while (pattern.lastIndex < sql.length) {
    const from = pattern.lastIndex;
    const token = pattern.exec(sql)?.[0];
    // `U&"..."` can spell any name with escapes.
    if (token === undefined || (token === '&' && tokens.at(-1) === 'u')) {
      refuse(`the guard cannot read the SQL at ${quoted(sql.slice(from))}`, QUERY_WAY);
    }
    if (!/^([ \t\n]|--|\/\*)/.test(token)) {
      tokens.push(token[0] === "'" ? "''" : token.toLowerCase().replaceAll(' ', '_'));
    }
  }
  return tokens;
}

function checkFunctions(tokens: string[]): void {
  const callable = new Set(SQL_CALLABLE.match(/\w+/g));
  for (const [index, name] of tokens.entries()) {
    if (tokens[index + 1] !== '(' || !/^([a-z_"'`\x80-\uffff]|\[.)/.test(name)) continue;
    const isInOtherSchema = tokens[index - 1] === '.' && tokens[index - 2] !== 'pg_catalog';
    if (callable.has(name) && !isInOtherSchema) continue;
    if (namesColumns(tokens, index) || tokens[index - 1] === 'tablesample') continue;
    refuse(`${quoted(`${name}()`)} is not a function known to only read`, QUERY_WAY);
  }
}

/**
 * Whether the name at `index` starts a list of columns: `AS t(a, b)` or `WITH t(a, b) AS (...)`.
 */
function namesColumns(tokens: string[], index: number): boolean {
  const before = tokens[index - 1] ?? '';
  if (before === 'as') return true;
  const end = tokens.indexOf(')', index);
  const isFlat = !tokens.slice(index + 2, end).includes('(');
  const [first, second, third] = tokens.slice(end + 1, end + 4);
  const definesQuery = first === 'as' && second === '(' && startsQuery(third);
  return /^(with|recursive|,)$/.test(before) && isFlat && definesQuery;
}

function startsQuery(token: string | undefined): boolean {
  return token === 'select' || token === 'values' || token === 'with';
}
