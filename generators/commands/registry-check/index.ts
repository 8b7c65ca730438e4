import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { hasRegistry, listTemplates } from '../../catalog/catalog.ts';
import { withScratchSpace } from '../../claude/probe/scratch-space.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { Cancelled, UserError } from '../../shared/errors.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { withProgress } from '../../shared/terminal/progress.ts';
import { color, count, escapeControls, paragraphs, wrap } from '../../shared/terminal/text.ts';
import { newTrialProject, type Trial, tryEntry } from './try-entry.ts';

export async function run(
  [dir = '.']: string[],
  flags: { trust?: boolean },
  context: Context,
): Promise<Outcome> {
  // With any label but the built-in one, even this package's own templates render in the sandbox.
  const source = { label: `./${dir}`, folder: resolve(context.cwd, dir) };
  const templateRefs = hasRegistry(source) ? await listTemplates(source) : [];
  if (templateRefs.length === 0) {
    throw new UserError(
      `${dir} has no entries under registry/.`,
      `${inlineCommand('registry init')} starts a template repo.`,
    );
  }
  const trials = await withProgress('Checking', (update) =>
    withScratchSpace(context.env, async (space) => {
      const scratch = newTrialProject(space);
      const done: Trial[] = [];
      for (const templateRef of templateRefs) {
        update(`Checking ${templateRef.id}`);
        done.push(await tryEntry(templateRef, scratch, flags.trust === true));
        // Ctrl-C is handled only between turns of the event loop.
        await setImmediate(undefined);
        if (space.signal.aborted) throw new Cancelled();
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
    wrap(`    ${severity}: ${escapeControls(`${message} ${hint}`)}`, 6),
  );
  return [
    `${mark} ${escapeControls(id)}: ${count(renderings, 'rendering')}, ${count(examples, 'hook example')}`,
    ...lines,
  ].join('\n');
}
