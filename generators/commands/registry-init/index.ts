import { join, resolve } from 'node:path';
import { toJsonSchema } from '@valibot/to-json-schema';
import { entrySchema } from '../../catalog/schema.ts';
import { readSourceFile, sourceFiles } from '../../catalog/sources/source.ts';
import { teamRulesSchema } from '../../check/team-rules.ts';
import type { WriteFlags } from '../../install/flags.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { UserError } from '../../shared/errors.ts';
import { displayPath, packagePath } from '../../shared/paths.ts';
import { commitPlan } from '../../shared/plan/commit.ts';
import { actionOf, changeTo, type Plan } from '../../shared/plan/plan.ts';
import { DRY_RUN, planJson, showPlan } from '../../shared/plan/show.ts';
import { readText } from '../../shared/read.ts';
import { commandLine, createLine, shellWord } from '../../shared/terminal/command-line.ts';
import { paragraphs } from '../../shared/terminal/text.ts';
import { jsonText } from '../../shared/values.ts';

/** A repo may have these already, and they are its own, so not even `--force` replaces them. */
const KEPT_FILES = ['README.md', 'subagents.config.yaml'];

export async function run(
  [dir = '.']: string[],
  flags: WriteFlags,
  { cwd }: Context,
): Promise<Outcome> {
  const plan = scaffoldPlan(resolve(cwd, dir));
  const differing = plan
    .filter((change) => actionOf(change) === 'change')
    .map(({ path }) => displayPath(path, cwd));
  if (differing.length > 0 && !flags.force && !flags.dryRun) {
    throw new UserError(
      `Nothing was written: it would replace ${differing.join(', ')}.`,
      'Name an empty folder, or pass --force.',
    );
  }
  if (!flags.dryRun) await commitPlan(plan, { folders: [] });
  const nextSteps = [
    'Test it, and try it in a repo:',
    `  ${commandLine(`registry check ${shellWord(dir)}`)}`,
    `  ${createLine(`--from ${shellWord(dir)}`)}`,
    "Its workflow runs the repo's own copy of create-subagent. README.md says how to add one.",
  ];
  return {
    exitCode: 0,
    json: { files: planJson(plan, cwd) },
    text: paragraphs([showPlan(plan, cwd), flags.dryRun ? DRY_RUN : nextSteps.join('\n')]),
  };
}

function scaffoldPlan(folder: string): Plan {
  const scaffold = { label: 'the scaffold', folder: packagePath('templates/team-repo') };
  const files = new Map<string, string>();
  for (const file of sourceFiles(scaffold, '.')) {
    files.set(file, readSourceFile(scaffold, file) ?? '');
  }
  files.set('registry.schema.json', jsonText(toJsonSchema(entrySchema)));
  files.set('subagents.config.schema.json', jsonText(toJsonSchema(teamRulesSchema)));

  return [...files].map(([file, text]) => {
    const path = join(folder, file);
    const before = readText(path);
    if (before !== undefined && KEPT_FILES.includes(file)) return { path, before, after: before };
    return changeTo(path, before, text);
  });
}
