import { join, resolve } from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import { entrySchema } from '../catalog/schema.ts';
import { readSourceFile, sourceFiles } from '../catalog/sources/source.ts';
import type { WriteFlags } from '../install/flags.ts';
import { actionOf, changeTo } from '../plan/plan.ts';
import { DRY_RUN, planJson, showPlan } from '../plan/show.ts';
import { applyPlan } from '../plan/writer.ts';
import type { Context, Outcome } from '../shared/command.ts';
import { UserError } from '../shared/errors.ts';
import { displayPath, packagePath } from '../shared/paths.ts';
import { readText } from '../shared/read.ts';
import { shellWord } from '../shared/terminal/shell.ts';
import { paragraphs } from '../shared/terminal/text.ts';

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
    throw new UserError(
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
