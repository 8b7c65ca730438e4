import { withoutCredentials } from '../../../shared/terminal/credentials.ts';

const MASK = '***';
const MAX_LENGTH = 160;
const MAX_QUOTED_LENGTH = 48;

/** A quoted string, also one that is left open, or a bare word. */
const VALUE = String.raw`(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|\\.|[^\s"'\\;&|])+`;
const SECRET_WORD = String.raw`(?:pass|pwd|secret|token|key|auth(?!or\b)|cred|cookie|session|bearer|dsn)`;
const SECRET_NAME = String.raw`[\w.-]*${SECRET_WORD}[\w.-]*`;
const TAKES_PASSWORD = String.raw`\b(?:mysql\w*|mariadb\S*|mongo\w*|sshpass|sqlcmd|login)\b[^;&|]*?`;

/** In each, the first group is kept and the rest is the secret. */
const SECRETS = [
  String.raw`(\b(?:authorization|cookie)\\?["']?: *)[^"']+`,
  String.raw`(\b(?:bearer|identified by) +)${VALUE}`,
  String.raw`((?<![\w.-])${SECRET_NAME}(?:\\?["'])?(?:=|: +|:(?=\\?["'])))${VALUE}`,
  String.raw`(-H ?["']?${SECRET_NAME}:)[^\s"']+`,
  String.raw`(\s-[\w-]*${SECRET_WORD}(?:word|wd|phrase|entials?|s)? +)(?!-)${VALUE}`,
  String.raw`(\b(?:set|add|export) +\S*${SECRET_WORD}[\w.-]* +)${VALUE}`,
  String.raw`(\bpassword +)${VALUE}`,
  String.raw`(\s(?:-[a-z]*u|--user|--proxy-user|-a)[ =]?["']?[^\s:"']*:)(?!//)[^\s"']+`,
  String.raw`(\bcurl\b[^;&|]*?\s-b *)${VALUE}`,
  String.raw`(${TAKES_PASSWORD}\s-p *)${VALUE}`,
  String.raw`(\bredis-cli\b[^;&|]*?\s-a *)${VALUE}`,
  String.raw`(\b)(?:gh[a-z]_|github_pat_|glpat-|sk-|[srp]k_(?:live|test)_|xox[a-z]-|npm_|hf_|AKIA|ASIA|AIza|eyJ)[\w.-]{12,}`,
].map((source) => new RegExp(source, 'gi'));

/** A long run of letters and digits is a key more often than a name. */
const RANDOM_WORD = /(?<![A-Za-z\d+])(?=[A-Za-z+]*\d)(?=[\d+]*[A-Za-z])[A-Za-z\d+]{24,}=*/g;
const QUOTED = /"(?:[^"\\]|\\.)*"?|'[^']*'?/g;
const PRINTED_TEXT = /\b(echo|printf) [^;&|>]+(?=[>|])/g;

/**
 * A refused command as it may be shown: without credentials, and without the scripts and file
 * contents that a command line can carry.
 */
export function masked(command: string): string {
  const whole = command.trim();
  const [firstLine = ''] = whole.slice(0, 4 * MAX_LENGTH).split(/[\r\n]|(?<=<<)/, 1);
  let text = withoutCredentials(firstLine.replace(/(:\/\/[^\s/:@]*:)\S*\/\S*@/g, `$1${MASK}@`));
  text = text.replace(QUOTED, (quoted) => (quoted.length > MAX_QUOTED_LENGTH ? "'…'" : quoted));
  text = text.replace(PRINTED_TEXT, '$1 … ');
  for (const secret of SECRETS) text = text.replace(secret, `$1${MASK}`);
  text = text.replace(RANDOM_WORD, MASK);
  const isWhole = firstLine === whole && text.length <= MAX_LENGTH;
  return isWhole ? text : `${text.slice(0, MAX_LENGTH)}…`;
}
