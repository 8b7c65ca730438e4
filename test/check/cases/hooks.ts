import { A, agent, hooked, settings } from '../support.ts';

const FROM_TOP = 'cd "$(git rev-parse --show-toplevel)" || exit 2;';
const SCRIPT = { 'gate.sh': '#!/bin/sh\nexit 2\n' };
const UNTRUSTED = 'warning hook-needs-trust';

export const HOOK_CASES = [
  [
    'a deny rule keeps the agent from launching',
    { [A]: agent(), ...settings({ permissions: { deny: ['Agent(a)'] } }) },
    ['error agent-denied'],
  ],
  [
    'a settings value of the wrong type voids the file',
    { [A]: agent(), ...settings({ model: 5 }) },
    ['warning invalid-settings'],
  ],
  [
    'a trailing comma voids a settings file',
    { [A]: agent(), '.claude/settings.json': '{"a":1,}' },
    ['warning invalid-settings'],
  ],
  [
    'an event in the wrong case never fires',
    hooked({ command: 'exit 2' }, { event: 'preToolUse' }),
    ['error hook-event'],
  ],
  [
    'a matcher in the wrong case matches nothing',
    hooked({ command: 'exit 2' }, { matcher: 'bash' }),
    [UNTRUSTED, 'error hook-matcher'],
  ],
  [
    'a matcher with arguments matches nothing',
    hooked({ command: 'exit 2' }, { matcher: 'Bash(git *)' }),
    [UNTRUSTED, 'error hook-matcher'],
  ],
  [
    'one misspelt name in a matcher is found',
    hooked({ command: 'exit 2' }, { matcher: 'Edit|bash' }),
    [UNTRUSTED, 'error hook-matcher'],
  ],
  [
    'a guard on Edit leaves Write open',
    hooked({ command: 'exit 2' }, { matcher: 'Edit', tools: 'Edit, Write' }),
    [UNTRUSTED, 'warning hook-gap'],
  ],
  ['an async guard cannot block', hooked({ command: 'exit 2', async: true }), ['error hook-async']],
  [
    'a missing script is found',
    hooked({ command: `${FROM_TOP} sh gate.sh || exit 2` }),
    [UNTRUSTED, 'error hook-script-missing'],
  ],
  [
    'a relative path breaks in a sub-folder',
    { ...SCRIPT, [A]: hooked({ command: 'sh gate.sh || exit 2' }) },
    [UNTRUSTED, 'warning hook-relative-path'],
  ],
  [
    'an unquoted project variable breaks twice over',
    { ...SCRIPT, [A]: hooked({ command: 'sh $CLAUDE_PROJECT_DIR/gate.sh || exit 2' }) },
    [UNTRUSTED, 'warning hook-relative-path', 'warning hook-unquoted-path'],
  ],
  [
    'a guard without exit 2 fails open',
    { ...SCRIPT, [A]: hooked({ command: `${FROM_TOP} sh gate.sh` }) },
    [UNTRUSTED, 'note hook-fails-open'],
  ],
  [
    'disableAllHooks turns the guard off',
    { [A]: hooked({ command: 'exit 2' }), ...settings({ disableAllHooks: true }) },
    ['error hooks-disabled', UNTRUSTED],
  ],
  [
    'a guard that reads the call from a variable never sees it',
    hooked({ command: 'echo "$CLAUDE_TOOL_INPUT" | jq -e .command || exit 2' }),
    [UNTRUSTED, 'error hook-unset-variable'],
  ],
  [
    'nor does a script in another language',
    {
      'gate.py': "import os\nos.environ.get('TOOL_INPUT')\n",
      [A]: hooked({ command: `${FROM_TOP} python3 gate.py || exit 2` }),
    },
    ['error hook-unset-variable', UNTRUSTED],
  ],
  [
    'a variable that the hook fills from its input is fine',
    hooked({ command: 'TOOL_INPUT=$(cat); case $TOOL_INPUT in *rm*) exit 2;; esac' }),
    [UNTRUSTED],
  ],
  ...[
    'i=$(</dev/stdin); test -n "$i$CLAUDE_TOOL_INPUT"',
    'i=$(/bin/cat); test -n "$i$CLAUDE_TOOL_INPUT" || exit 2',
    'eval "$(parse-call)"; test -n "$TOOL_INPUT"',
    'echo "$TOOL_NAME"; python3 -m gate',
    'for TOOL_NAME in a b; do echo $TOOL_NAME; done',
    'export TOOL_NAME=a; echo $TOOL_NAME',
  ].map((command) => [`${command} may well see the call`, hooked({ command }), [UNTRUSTED]]),
  [
    'a program that is handed the variable does not',
    hooked({ command: 'python3 -m gate "$TOOL_INPUT"' }),
    [UNTRUSTED, 'error hook-unset-variable'],
  ],
  [
    'inline code in a hook is not taken for a script',
    hooked(
      { command: "jq -e '.a/.b' >/dev/null 2>&1; node -e 'a/b.js'" },
      { matcher: 'mcp__.*', event: 'PostToolUse' },
    ),
    [],
  ],
];
