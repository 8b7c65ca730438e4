import { join } from 'node:path';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { CLAUDES } from '../support/claude.ts';
import { create, edit, succeeds } from '../support/expect.ts';
import { posixTest } from '../support/platform.ts';
import { project, writeFiles } from '../support/project.ts';
import { APPROVED, expectLaunch, launch } from '../wiring/support.ts';
import { exportPlugin, fourLaunches, newPlugin, runClaude, sourceRepo } from './support.ts';

const source = sourceRepo();
const acme = newPlugin(source);
const GUARDED = {
  'acme:reviewer': 'guarded',
  'acme:stubbed': 'guarded',
  'acme:docs-writer': 'guarded',
};
const writers = ['acme:docs-writer'];
const withPlugins = (...folders) => [
  ...APPROVED,
  ...folders.flatMap((each) => ['--plugin-dir', each]),
];

// Its reviewer may run `touch`, and its manifest names the other plugin before itself.
const lenient = project();
create(lenient, 'reviewer', '--allow-command', 'touch *');
const other = newPlugin(lenient, 'other');
const manifest = {
  author: { name: 'acme' },
  description: 'a "name": {',
  name: 'other',
  x: { name: 'acme' },
};
writeFiles(other, { '.claude-plugin/plugin.json': JSON.stringify(manifest, null, '\t') });

for (const claude of CLAUDES) {
  const named = (name) => `${claude.version}: ${name}`;

  test(
    named('installed as its README says, a plugin guards in all four launches, and updates'),
    async () => {
      const from = sourceRepo();
      const plugin = newPlugin(from);
      const repo = project();
      assert.match(runClaude(claude, repo, ['plugin', 'validate', plugin]), /Validation passed\n/);
      const readme = fs.readFileSync(join(plugin, 'README.md'), 'utf8');
      for (const command of readme.match(/(?<=^claude ).*/gm))
        runClaude(claude, repo, command.split(' '), plugin);
      for (const options of fourLaunches(repo))
        await expectLaunch(claude, repo, GUARDED, { ...options, writers });

      edit(
        from,
        '.claude/hooks/reviewer.policy.json',
        '"read-only"',
        '"read-only", "run": ["touch *"]',
      );
      succeeds(exportPlugin(from, plugin));
      assert.match(runClaude(claude, repo, ['plugin', 'update', 'acme@acme']), '0.1.1');
      await expectLaunch(claude, repo, { 'acme:reviewer': 'open' });
    },
  );

  test(
    named("two plugins and a project's agent of the same name each keep their own guard"),
    async () => {
      const sideBySide = { ...GUARDED, 'other:reviewer': 'open', reviewer: 'open' };
      await expectLaunch(claude, lenient, sideBySide, { writers, args: withPlugins(acme, other) });
      const expected = { reviewer: 'guarded', 'other:reviewer': 'open' };
      await expectLaunch(claude, source, expected, { args: withPlugins(other) });
    },
  );

  test(named("an agent does not start without its own plugin's hooks"), async () => {
    const broken = newPlugin(source);
    fs.appendFileSync(join(broken, 'hooks/hooks.json'), ',');
    const expected = {
      'other:reviewer': 'open',
      'acme:reviewer': 'stopped',
      'acme:stubbed': 'stopped',
    };
    const { said } = await expectLaunch(claude, project(), expected, {
      args: withPlugins(other, broken),
    });
    assert.match(said[1], 'hooks/hooks.json');
  });

  posixTest(
    named("a plugin's agent is refused as a teammate, even one without a guard"),
    async () => {
      const repo = project();
      const agents = ['acme:reviewer', 'acme:researcher'];
      const options = { agents, asTeammates: true, trust: [repo.root], args: withPlugins(acme) };
      const { states, said } = await launch(claude, repo, options);
      assert.equal(states, ['stopped', 'stopped']);
      for (const text of said) assert.match(text, 'cannot be teammates');
    },
  );
}

test.run();
