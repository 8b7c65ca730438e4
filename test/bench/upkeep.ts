import { create } from '../support/expect.ts';
import { project } from '../support/project.ts';
import { commandJob, medians } from './measure.ts';
import { ms, report } from './table.ts';

const namesOf = (amount) => Array.from({ length: amount }, (_, index) => `reviewer-${index}`);

/** A project whose folder `team` holds this many entries. */
function projectOfEntries(amount) {
  const entries = namesOf(amount).map((name) => [
    `team/registry/${name}.yaml`,
    `extends: builtin:reviewer\nfrontmatter: { name: ${name} }\n`,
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

export async function upkeep() {
  await tenfold('`update`, 200 agents', ['update', '--no-probe'], projectOfReviewers, 20);
  await tenfold('`status`, 200 agents', ['status'], projectOfReviewers, 20);
  await tenfold(
    '`registry check`, 500 entries',
    ['registry', 'check', 'team'],
    projectOfEntries,
    50,
  );
}
