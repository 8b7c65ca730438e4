import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { askGuard, parsePolicy } from '../../generators/guard/index.ts';
import { fixture, project } from '../support/project.ts';
import { runGuard } from './support.ts';

// Small projects, the arguments that create an agent in each, and model-labelled calls.
for (const { id, files, create, agent, allow, deny } of fixture('guard-projects.json')) {
  test(`the agent created in the project "${id}" gives each call its verdict`, () => {
    const repo = project(files);
    const created = repo.run([...create, '--yes']);
    assert.is(created.status, 0, created.output);
    const { policy } = parsePolicy(repo.read(`.claude/hooks/${agent}.policy.json`));
    const toolCall = (call) =>
      call.write
        ? { tool: 'Write', input: { file_path: repo.path(call.write) } }
        : { tool: 'Bash', input: { command: call } };
    const isRefused = (call) => askGuard({ policy, agent, folder: repo.root, ...toolCall(call) });
    assert.equal(allow.filter(isRefused), []);
    assert.equal(deny.filter(isRefused), deny);

    const installedStatus = (call) => {
      const { tool, input } = toolCall(call);
      const hookInput = { tool_name: tool, tool_input: input, cwd: repo.root };
      return runGuard(repo.path('.claude'), hookInput, repo.env, [agent]).status;
    };
    assert.is(installedStatus(allow.at(-1)), 0);
    if (deny.length > 0) assert.is(installedStatus(deny[0]), 2);
  });
}

test.run();
