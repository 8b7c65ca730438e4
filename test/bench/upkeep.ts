import { create } from '../support/expect.ts';
import { project } from '../support/project.ts';
import { commandJob, medians, processJob } from './measure.ts';
import { ms, report } from './table.ts';

const namesOf = (amount) => Array.from({ length: amount }, (_, index) => `reviewer-${index}`);

/** A project whose folder `team` holds this many entries. */
function projectOfEntries(amount, more = '') {
  const entries = namesOf(amount).map((name) => [
    `team/registry/${name}.yaml`,
    `extends: builtin:reviewer\nfrontmatter: { name: ${name} }\n${more}`,
  ]);
  return project(Object.fromEntries(entries));
}

/** A project with this many generated, guarded agents. */
export function projectOfReviewers(amount) {
  const repo = projectOfEntries(amount);
  create(repo, ...namesOf(amount), '--from', 'team');
  return repo;
}

async function tenfold(work, args, projectOf, amount) {
  const { few, many } = await medians(
    [commandJob('few', projectOf(amount), args), commandJob('many', projectOf(10 * amount), args)],
    5,
  );
  report(work, ms(many), many / few, `× the time for ${amount}`, { atMost: 10 });
}

/** Entries with EJS of their own, which only the sandbox may render. */
function projectOfTeamAgents(amount) {
  const repo = projectOfEntries(amount, 'template: own.md.ejs\n');
  repo.write({ 'team/templates/own.md.ejs': '<%= inherited %>\n\nSign as <%= name %>.\n' });
  create(repo, ...namesOf(amount), '--from', 'team');
  return repo;
}

async function againstBareNode() {
  const repo = projectOfTeamAgents(200);
  const { bare, status, update } = await medians(
    [
      processJob('bare', [process.execPath, '-e', '0'], { env: repo.env }),
      commandJob('status', repo, ['status', '--strict']),
      commandJob('update', repo, ['update', '--no-probe'], {
        status: 0,
        expect: 'Already current',
      }),
    ],
    7,
  );
  report('`status`, 200 team agents', ms(status), status / bare, '× bare Node', { atMost: 35 });
  report('A no-op `update` of those', ms(update), update / bare, '× bare Node', { atMost: 35 });
}

export async function upkeep() {
  await againstBareNode();
  await tenfold('`update`, 200 agents', ['update', '--no-probe'], projectOfReviewers, 20);
  await tenfold('`status`, 200 agents', ['status'], projectOfReviewers, 20);
  await tenfold(
    '`registry check`, 500 entries',
    ['registry', 'check', 'team'],
    projectOfEntries,
    50,
  );
}
