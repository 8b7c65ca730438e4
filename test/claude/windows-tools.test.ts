import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { effectiveTools } from '../../generators/claude/tools.ts';

const toolsUnder = (shell, fields) => effectiveTools(fields, undefined, { shell }).tools;
const REVIEWER = { tools: 'Read, Grep, Glob, Bash' };

test('with Git Bash an agent keeps Grep and Glob beside Bash', () => {
  assert.equal(toolsUnder('git-bash', REVIEWER), ['Read', 'Grep', 'Glob', 'Bash']);
});

test('without Git Bash a listed Bash gives no shell, and no list gives PowerShell', () => {
  assert.equal(toolsUnder('powershell', REVIEWER), ['Read', 'Grep', 'Glob']);
  const shells = toolsUnder('powershell', {}).filter((tool) => /Bash|Shell|Monitor/.test(tool));
  assert.equal(shells, ['PowerShell']);
});

test.run();
