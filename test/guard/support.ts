import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import fs from 'fs-extra';
import * as assert from 'uvu/assert';
import { decide } from '../../generators/guard/decide.ts';
import { presetPolicy } from '../../generators/guard/policy.ts';
import { refusalOf, refusalText } from '../../generators/guard/refusal.ts';
import { packagePath } from '../../generators/shared/paths.ts';

export function policyWith(fields) {
  return { ...presetPolicy('read-only'), ...fields };
}

/** The refusal's text, or undefined if the call is accepted. `kind` may also be a whole policy. */
export function judge(root, kind, allow, tool, input, cwd = root) {
  const context = {
    policy: typeof kind === 'string' ? presetPolicy(kind, allow) : policyWith(kind),
    agent: 'a',
    project: { root, start: root, cwd },
    hooksFolder: join(root, '.claude/hooks'),
  };
  const refusal = refusalOf(() => decide(tool, input, context));
  return refusal && refusalText(refusal);
}

/** Holds a table to its verdicts: one command a line, `+` to accept, `-` to refuse, and ⏎ for a line break. */
export function assertTable(table, root, kind, allow = []) {
  const rows = table.split('\n').filter((line) => /^[+-] /.test(line));
  assert.ok(rows.length > 0, 'the table has rows');
  const wrong = rows.flatMap((row) => {
    const command = row
      .slice(2)
      .replaceAll('⏎', '\n')
      .replaceAll('<root>', root.replaceAll('\\', '/'));
    const refusal = judge(root, kind, allow, 'Bash', { command });
    const right =
      row[0] === '+' ? refusal === undefined : /^Refused: .+\n.+\n$/.test(refusal ?? '');
    return right ? [] : [`${row} → ${refusal ?? 'accepted'}`];
  });
  assert.is(wrong.join('\n'), '');
}

export function readTable(name) {
  return fs.readFileSync(packagePath('test/guard/tables', name), 'utf8');
}

/** Puts the built guard and a policy for the agent `a` in a scope's folder. */
export function installGuard(scope, policy) {
  fs.copySync(packagePath('dist/guard'), join(scope, 'hooks/subagent-guard'));
  const text =
    typeof policy === 'string' || Buffer.isBuffer(policy)
      ? policy
      : JSON.stringify({ version: 3, ...policy });
  fs.outputFileSync(join(scope, 'hooks/a.policy.json'), text);
}

/** Runs the built guard as the hook does. */
export function runGuard(scope, input, env, args = ['a']) {
  return spawnSync(process.execPath, [join(scope, 'hooks/subagent-guard/guard.cjs'), ...args], {
    input: typeof input === 'string' ? input : JSON.stringify(input),
    encoding: 'utf8',
    env,
  });
}

export function assertRuns(root, run, table) {
  assertTable(table, root, { run: [run].flat() });
}
