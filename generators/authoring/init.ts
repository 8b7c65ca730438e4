import { join, resolve } from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import type { Context, Outcome } from '../cli/command.ts';
import type { WriteFlags } from '../cli/flags.ts';
import { Refusal } from '../errors.ts';
import { displayPath, packagePath } from '../files/paths.ts';
import { readText } from '../files/read.ts';
import { actionOf, changeTo } from '../plan/plan.ts';
import { DRY_RUN, planJson, showPlan } from '../plan/show.ts';
import { applyPlan } from '../plan/writer.ts';
import { entrySchema } from '../registry/schema.ts';
import { readSourceFile, sourceFiles } from '../sources/source.ts';
import { shellWord } from '../terminal/shell.ts';
import { paragraphs } from '../terminal/text.ts';

export function run([dir = '.']: string[], flags: WriteFlags, { cwd }: Context): Outcome {
  const scaffold = { label: 'the scaffold', folder: packagePath('templates/team-repo') };
  const files = new Map(
    sourceFiles(scaffold, '.').map((file) => [file, readSourceFile(scaffold, file) ?? '']),
  );
  files.set('registry.schema.json', `${JSON.stringify(toJsonSchema(entrySchema), null, 2)}\n`);

  const plan = [...files].map(([file, text]) => {
    const path = join(resolve(cwd, dir), file);
    const before = readText(path);
    // A repo made on a hosting site usually has a README already.
    return file === 'README.md' && before !== undefined
      ? { path, before, after: before }
      : changeTo(path, before, text);
  });
  const differing = plan
    .filter((change) => actionOf(change) === 'change')
    .map(({ path }) => displayPath(path, cwd));
  if (differing.length > 0 && !flags.force && !flags.dryRun) {
    throw new Refusal(
      `Nothing was written: ${differing.join(', ')} already exists and differs.`,
      'Name an empty folder, or pass --force.',
    );
  }
  if (!flags.dryRun) applyPlan(plan);
  const where = shellWord(dir);
  const next = `Test it, and try it in a repo:\n  npx create-subagent registry check ${where}\n  npm create subagent -- --from ${where}`;
  return {
    exitCode: 0,
    json: { files: planJson(plan, cwd) },
    text: paragraphs([showPlan(plan, cwd), flags.dryRun ? DRY_RUN : next]),
  };
}
