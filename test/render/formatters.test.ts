import { execFileSync } from 'node:child_process';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fieldsOf, writeFrontmatter } from '../../generators/agent/frontmatter.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { project } from '../support/project.ts';

const BIOME = packagePath('node_modules/@biomejs/biome/bin/biome');

test('nested fields mean the same after Biome has formatted the agent as Markdown', () => {
  const handler = { type: 'command', command: 'case $i in *a*) exit 2;; esac' };
  const fields = {
    name: 'a',
    description: 'Checks things.',
    skills: ['one', 'two, three', 'null'],
    mcpServers: [{ docs: { command: 'npx', args: ['-y', 'docs'] } }],
    hooks: { PreToolUse: [{ matcher: 'Bash|Edit', hooks: [handler] }] },
    model: 'haiku',
  };
  const text = `---\n${writeFrontmatter(fields)}---\n\n* Prompt.\n`;
  const repo = project({ 'a.md': text }, { git: false });
  execFileSync(process.execPath, [BIOME, 'format', '--write', 'a.md'], { cwd: repo.root });
  assert.is.not(repo.read('a.md'), text);
  assert.equal(fieldsOf(repo.read('a.md')), fields);
});

test.run();
