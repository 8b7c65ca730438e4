import * as assert from 'uvu/assert';
import { parse } from 'yaml';

export function succeeds(result) {
  assert.is(result.status, 0, result.output);
  return result;
}

/** An expected failure: this exit code, words that name the cause, and no stack trace. */
export function fails(result, status, ...patterns) {
  assert.is(result.status, status, result.output);
  for (const pattern of patterns)
    assert.match(result.output, pattern, `${pattern} is not in:\n${result.output}`);
  assert.not.match(result.output, /\n\s+at .*:\d+|Unexpected failure/);
  return result;
}

/** Creates agents without the probe. */
export function create(repo, ...args) {
  return succeeds(repo.run([...args, '--yes', '--no-probe']));
}

export function update(repo, ...args) {
  return repo.run(['update', '--yes', '--no-probe', ...args]);
}

export function fields(repo, name) {
  return parse(repo.read(`.claude/agents/${name}.md`).split(/^---\r?$/m)[1]);
}

export function policy(repo, name) {
  return JSON.parse(repo.read(`.claude/hooks/${name}.policy.json`));
}

export function edit(repo, file, from, to) {
  const text = repo.read(file);
  assert.is.not(text.replace(from, to), text, `${from} is not in ${file}`);
  repo.write({ [file]: text.replace(from, to) });
}

export const NODE_PROJECT = { 'package.json': '{ "scripts": { "test": "node --test" } }\n' };
