// Reads a PreToolUse hook's source for ways of saying no that Claude Code does not take as one.

/** Each is a denial after which the call still runs. */
export type IgnoredDenial =
  'no-event-name' | 'not-nested' | 'decision-deny' | 'permission-block' | 'on-stderr' | 'exit-code';

/** A key with its value in JSON, JavaScript, Python or jq, also inside a quoted string. */
function pair(key: string, values: string): RegExp {
  return new RegExp(String.raw`\b${key}[\\"'\]]*\s*[:=]\s*\\?["'](?:${values})\\?["']`);
}

const DENIES = pair('permissionDecision', 'deny');
const BLOCKS = pair('decision', 'block');
const MISWORDED: [IgnoredDenial, RegExp][] = [
  ['decision-deny', /\{[^{}]*?\bdecision[\\"']*\s*:\s*\\?["'](?:deny|denied|reject)\\?["']/],
  ['permission-block', pair('permissionDecision', 'block|denied|reject')],
];
const COMMENT = /^[ \t]*(?:#|\/\/|\/?\*[ *]).*/gm;
/** The group is what the exit is given: a number, an expression, or nothing. */
const EXIT =
  /(?:\b(?:exit|SystemExit) ?\(|\bexitCode ?= ?|\bexit +(?=[\d"$])|\breturn +(?=\d+\s*[;}\n]))([^\s;)'}]*)/g;
/** Code from another file may block in the right way. */
const USES_OTHER_CODE =
  /(?:^|[\s;])(?:source|\.|exec) +\S|(?:require\(|from )["']\.|^from \.|sys\.path/m;
const SAYS_NO =
  /block|den[yi]|forbid|refus|reject|prohibit|not (?:allowed|permitted)|may not|only/i;
const REPORTS_TROUBLE =
  /except|catch|command -v|\bcd [^&\n]*\|\| *$|not (?:found|installed|set)|missing|usage|fail|error|warn|invalid/i;

/** `sources` are the hook's command and the scripts that it runs. */
export function findIgnoredDenial(
  sources: string[],
  failsClosed: boolean,
): IgnoredDenial | undefined {
  const code = sources.join('\n\0\n').replace(COMMENT, '');
  const exits = [...code.matchAll(EXIT)].map(({ 1: status = '', index }) => ({ status, index }));
  // A status that is not a plain number may be 2. `exit(main())` passes on what `main` returns.
  const mayBlock = (status: string): boolean =>
    !/^(?:0?$|main\()/.test(status) && (failsClosed || status === '2' || !/^\d+$/.test(status));

  const json = findIgnoredJson(code);
  if (json) {
    const next = exits.find(({ index }) => index > json.index);
    return next && mayBlock(next.status) ? undefined : json.mistake;
  }
  const mayDenyOtherwise = /permissionDecision/.test(code) || BLOCKS.test(code);
  if (mayDenyOtherwise || USES_OTHER_CODE.test(code)) return undefined;
  if (exits.some(({ status }) => mayBlock(status))) return undefined;
  const exitsWithResult = exits.some(({ status }) => status.startsWith('main('));
  const failing = exits.filter(
    ({ status, index }) =>
      Number(status) > 0 && (exitsWithResult || !code.startsWith('return', index)),
  );
  return failing.some(({ index }) => isMeantAsDenial(code, index)) ? 'exit-code' : undefined;
}

function findIgnoredJson(code: string): { mistake: IgnoredDenial; index: number } | undefined {
  const denial = DENIES.exec(code);
  if (!denial) {
    if (BLOCKS.test(code)) return undefined;
    const [mistake, pattern] = MISWORDED.find(([, each]) => each.test(code)) ?? [];
    // A script that sets permissionDecision from a variable may use "decision" for its own ends.
    if (mistake === 'decision-deny' && code.includes('permissionDecision')) return undefined;
    return mistake && pattern && { mistake, index: code.search(pattern) };
  }
  const { index } = denial;
  const line = code.slice(code.lastIndexOf('\n', index) + 1).split('\n', 1)[0] ?? '';
  if (/>&2|sys\.stderr|console\.error/.test(line)) return { mistake: 'on-stderr', index };
  if (!code.includes('hookSpecificOutput')) {
    return BLOCKS.test(code) || USES_OTHER_CODE.test(code)
      ? undefined
      : { mistake: 'not-nested', index };
  }
  const namesOtherEvent =
    pair('hookEventName', String.raw`\w+`).test(code) && !/PreToolUse/.test(code);
  const lacksEvent = !code.includes('hookEventName') || namesOtherEvent;
  return lacksEvent ? { mistake: 'no-event-name', index } : undefined;
}

/** A script also exits 1 when it cannot do its work. The lines before the exit tell which it is. */
function isMeantAsDenial(code: string, index: number): boolean {
  const inScript = code.slice(code.lastIndexOf('\0', index) + 1, index);
  const before = inScript.split('\n').slice(-4).join('\n');
  if (/non-?blocking/i.test(before)) return false;
  return SAYS_NO.test(before) || !REPORTS_TROUBLE.test(before);
}
