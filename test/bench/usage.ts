import { join } from 'node:path';
import fs from 'fs-extra';
import { packagePath } from '../../generators/shared/paths.ts';
import { create } from '../support/expect.ts';
import { project } from '../support/project.ts';
import { bash, refused, runOf, session } from '../usage/transcripts.ts';
import { commandJob, medians, peakMemory, processJob } from './measure.ts';
import { ms, report } from './table.ts';

const AGENTS = ['reviewer', 'Explore', 'general-purpose', 'kit:helper'];
const RESULT_LINES = [2, 5, 10, 20, 40, 80, 400];
const LINE = '    12→  const name = lookUp("module", options); // Reads the file once.\n';

function callsOf(amount) {
  return Array.from({ length: amount }, (_, index) => ({
    ...bash(`git diff main...HEAD -- src/module-${index}.ts`),
    result: LINE.repeat(RESULT_LINES[index % RESULT_LINES.length]),
  }));
}

/** A project whose home holds this much, half of it in subagents' files, over 20 projects. */
export function projectWithTranscripts(megabytes) {
  const repo = project();
  create(repo, 'reviewer');
  let delegations = 0;
  for (let bytes = 0, index = 0; bytes < megabytes * 1e6; index++) {
    const cwd = index % 20 ? join(repo.home, `project-${index % 20}`) : repo.root;
    const { main, agent } = session(repo.home, cwd, { daysAgo: index % 29 });
    const files = AGENTS.map((name) => agent(name, runOf([...callsOf(28), refused('make lint')])));
    files.push(main(runOf(callsOf(4 * 29))));
    for (const file of files) bytes += fs.statSync(file).size;
    delegations += AGENTS.length;
  }
  return { ...repo, delegations };
}

export async function usage(ccusage = packagePath('test/bench/node_modules/ccusage/src/cli.js')) {
  const args = ['usage', '--all-projects'];
  const job = (label, repo) =>
    commandJob(label, repo, args, { status: 0, expect: `${repo.delegations} delegations` });
  const large = projectWithTranscripts(500);
  const { ours, tenth, theirs } = await medians(
    [
      job('ours', large),
      job('tenth', projectWithTranscripts(50)),
      processJob('theirs', [process.execPath, ccusage, 'claude', 'daily', '--offline', '--json'], {
        cwd: large.root,
        env: large.env,
        status: 0,
        expect: 'claude-haiku-4-5',
      }),
    ],
    5,
  );
  const work = '`usage --all-projects`, 500 MB';
  report(work, ms(ours), ours / theirs, `× ccusage's ${ms(theirs)}`, { atMost: 1.5, limit: 2.3 });
  report(work, ms(ours), ours / tenth, '× the time for 50 MB', { atMost: 10 });
  report(work, 'peak memory', peakMemory(large, args), 'MB', { atMost: 150 });
}
