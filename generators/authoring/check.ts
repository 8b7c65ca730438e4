import { resolve } from 'node:path';
import type { Context, Outcome } from '../cli/command.ts';
import { Refusal } from '../errors.ts';
import { withSandbox } from '../probe/sandbox.ts';
import { hasRegistry, offersOf } from '../registry/catalog.ts';
import { withProgress } from '../terminal/progress.ts';
import { color, count, paragraphs, plain, wrap } from '../terminal/text.ts';
import { type Trial, tryEntry } from './trial.ts';

export async function run(
  [dir = '.']: string[],
  flags: { trust?: boolean },
  context: Context,
): Promise<Outcome> {
  // The label keeps even this package's own folder in the sandbox.
  const source = { label: `./${dir}`, folder: resolve(context.cwd, dir) };
  const offers = hasRegistry(source) ? await offersOf(source) : [];
  if (offers.length === 0) {
    throw new Refusal(
      `${dir} has no entries under registry/.`,
      '`create-subagent registry init` starts a template repo.',
    );
  }
  const trials = await withProgress('Checking', (update) =>
    withSandbox(context.env, async (sandbox) => {
      const done: Trial[] = [];
      for (const offer of offers) {
        update(`Checking ${offer.id}`);
        done.push(await tryEntry(offer, sandbox, flags.trust === true));
      }
      return done;
    }),
  );
  const failed = trials.filter(({ passed }) => !passed).length;
  return {
    exitCode: failed > 0 ? 1 : 0,
    json: { entries: trials },
    text: paragraphs([
      trials.map(show).join('\n'),
      `${trials.length - failed} of ${count(trials.length, 'template')} passed.`,
    ]),
  };
}

function show({ id, passed, renderings, examples, problems }: Trial): string {
  const mark = passed ? color.green('✓') : color.red('✗');
  const lines = problems.map(({ severity, message, hint }) =>
    wrap(`    ${severity}: ${plain(`${message} ${hint}`)}`, 6),
  );
  return [
    `${mark} ${plain(id)}: ${count(renderings, 'rendering')}, ${count(examples, 'hook example')}`,
    ...lines,
  ].join('\n');
}
