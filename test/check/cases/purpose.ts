import { A, agent, hooked } from '../support.ts';

function isolated(name, description, tools = 'Read, Bash', prompt = 'Do it.') {
  return `---\nname: ${name}\ndescription: ${description}\ntools: ${tools}\nisolation: worktree\n---\n${prompt}\n`;
}

const MISSES_CHANGES = [
  isolated('a', 'Checks the staged files. Use before a commit.'),
  isolated('a', 'Reviews code. Use after editing, and before a pull request.'),
  isolated('code-reviewer', 'Finds bugs. Use proactively.'),
  isolated('a', 'Runs the unit tests and fixes them. Use after code changes.', 'Bash, Edit'),
  isolated('a', 'Finds bugs. Use proactively.', 'Bash', 'Start with `git diff HEAD`.'),
];
const HAS_ITS_OWN_CHANGES = [
  isolated('pr-reviewer', 'Reviews a pull request. Use when given its number.'),
  isolated('reviewer', 'Use when asked.', 'Bash', 'Run `gh pr checkout` first.'),
  isolated('a', 'Tests an upgrade without touching your working tree. Use if asked.', 'Bash, Edit'),
  isolated(
    'a',
    'Builds a feature and runs the tests. Use if asked.',
    'Edit, Bash',
    'See `git diff`.',
  ),
];

const prompted = (prompt) => ({
  [A]: agent().replace('Report what you find.', prompt),
  'schema.sql': '',
});

const nested = (inner) => `{"hookSpecificOutput":{${inner}}}`;
const EVENT = '"hookEventName":"PreToolUse"';
const DENY = '"permissionDecision":"deny"';

/** Shell scripts, and whether Claude Code lets the call run after them. facts.test.ts runs them. */
export const DENIALS = [
  [`echo '${nested(DENY)}'`, true],
  [`echo '${nested(`"hookEventName":"PostToolUse",${DENY}`)}'`, true],
  [`echo '{${EVENT},${DENY}}'`, true],
  ['echo "{\\"decision\\": \\"deny\\"}"', true],
  [`echo '${nested(`${EVENT},"permissionDecision":"block"`)}'`, true],
  [`echo '${nested(`${EVENT},${DENY}`)}' >&2`, true],
  ['# Should exit 2.\ngrep -q touch && exit 1\nexit 0', true],
  ['echo "Error: not allowed" >&2\nexit 3', true],
  [`echo '${nested(`${EVENT},${DENY}`)}'\nexit 1`, false],
  [`echo '{"decision":"block"}'`, false],
  [`echo '{"decision":"deny"}'\nexit 2`, false],
  ['command -v grep || exit 1\nstatus=2\nexit "$status"', false],
];
const OTHER_SCRIPTS = [
  ['python3 g.py', 'if bad:\n    print("Blocked", file=sys.stderr)\n    sys.exit(1)', true],
  [
    'python3 g.py',
    'def main():\n    if bad:\n        return 1\n    return 0\nsys.exit(main())',
    true,
  ],
  ['node g.js', "console.log(JSON.stringify({ decision: 'deny' }));", true],
  [
    'python3 g.py',
    'try:\n    log(json.load(sys.stdin))\nexcept Exception:\n    sys.exit(1)',
    false,
  ],
  ['python3 g.py', 'def main():\n    return 2\nif x:\n    sys.exit(1)\nsys.exit(main())', false],
  ['node g.js', "import { deny } from './lib.js';\nif (!input) process.exit(1);\ndeny();", false],
];

function guardedBy(command, script) {
  const files = { [command.split(' ')[1]]: script };
  return {
    ...files,
    [A]: hooked({ command: `cd "$(git rev-parse --show-toplevel)" && ${command}` }),
  };
}

export const PURPOSE_CASES = [
  ...MISSES_CHANGES.map((text, n) => [
    `a worktree hides changes ${n}`,
    text,
    ['warning worktree-hides-changes'],
  ]),
  ...HAS_ITS_OWN_CHANGES.map((text, n) => [`a worktree fits ${n}`, text, []]),
  ['an @ line in a list', prompted('- @~/.claude/rules.md'), ['warning prompt-import']],
  ['an @ line of a file that exists', prompted('@schema.sql'), ['warning prompt-import']],
  ['an @ in a sentence', prompted('Read @docs/style.md first.'), ['note prompt-import']],
  ['an @ that is no file', prompted('@pytest.fixture\n@acme/ui.js\n```\n@a.md\n```\n`@a.md`'), []],
  [
    'a variable of plugins',
    prompted('Run $CLAUDE_PLUGIN_ROOT/go.sh'),
    ['warning prompt-plugin-variable'],
  ],
  ...[...DENIALS.map((row) => ['sh g.sh', ...row]), ...OTHER_SCRIPTS].map(
    ([command, script, isIgnored]) => [
      `a denial is ${isIgnored ? 'ignored' : 'no mistake'}: ${script}`,
      guardedBy(command, script),
      [
        'warning hook-needs-trust',
        'note hook-fails-open',
        ...(isIgnored ? ['warning hook-denial-ignored'] : []),
      ],
    ],
  ),
];
