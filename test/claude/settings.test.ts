import { createRequire } from 'node:module';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { withScratchSpace } from '../../generators/claude/probe/scratch-space.ts';
import { askAboutSettings } from '../../generators/claude/probe/settings.ts';
import { settingsDefect } from '../../generators/claude/settings-defect.ts';
import SHAPES from '../../generators/claude/settings-shapes.json';
import { packagePath } from '../../generators/shared/paths.ts';
import { CLAUDES } from '../support/claude.ts';
import { IS_THOROUGH } from '../support/thorough.ts';
import { samplesOf, settingsWith, shapesInTypings } from './settings-samples.ts';

const shapes = shapesInTypings(createRequire(packagePath('test/tools/package.json')));
const hooked = (event, handler) => ({ hooks: { [event]: [{ hooks: [handler] }] } });

const TYPED_BY_HAND = [
  { cleanupPeriodDays: 0 },
  { statusLine: 'echo hi' },
  { spinnerTipsEnabled: 'no' },
  { permissions: { defaultMode: 'acceptedits' } },
  { permissions: { allow: 'Bash' } },
  { statusLine: { command: 'echo hi' } },
  { effortLevel: 'huge', env: { DEBUG: 1 }, permissions: { allow: [5, 'Bash('] }, mine: 5 },
  { cleanupPeriodDays: 90, statusLine: { type: 'command', command: 'echo hi', padding: 0 } },
  { hooks: 5 },
  { hooks: { PreToolUse: 5 } },
  hooked('PreToolUse', { type: 'command', command: 'true', timeout: '5' }),
  hooked('Stop', { type: 'script' }),
];

test("the table of shapes is derived from the installed Agent SDK's typings", () => {
  const derived = [...shapes].map(([pattern, { types, values }]) => [pattern, types, values]);
  const saved = Object.entries(SHAPES).map(([pattern, row]) => [pattern, row.types, row.values]);
  assert.equal(saved, derived, 'Run `CI=true npm run settings`.');
});

for (const claude of CLAUDES) {
  test(`${claude.version}: the model says of a settings file what Claude Code says`, async () => {
    const generated = [...shapes].flatMap(([pattern, shape]) =>
      samplesOf(shape)
        .filter(([fault]) => fault !== 'none')
        .map(([, value]) => settingsWith(shapes, pattern, value).values),
    );
    const sampled = fc.sample(fc.constantFrom(...generated), {
      seed: 11,
      numRuns: IS_THOROUGH ? 12 : 3,
    });
    const cases = [...TYPED_BY_HAND, ...sampled];
    const real = [];
    await withScratchSpace({}, async (space) => {
      for (let at = 0; at < cases.length; at += 3) {
        real.push(
          ...(await askAboutSettings({ space, path: claude.path }, cases.slice(at, at + 3))),
        );
      }
    });
    const skipped = cases.filter((_, index) => real[index].length > 0);
    assert.ok(skipped.length > 6 && skipped.length < cases.length);
    assert.equal(
      cases.filter((settings) => settingsDefect(settings, claude.version)),
      skipped,
    );
  });
}

test('a defect names the key and what it takes', () => {
  const problems = TYPED_BY_HAND.slice(0, 3).map((settings) => settingsDefect(settings).problem);
  assert.equal(problems, [
    '"cleanupPeriodDays" must not be 0',
    '"statusLine" must be an object',
    '"spinnerTipsEnabled" must be true or false',
  ]);
});

test.run();
