// The agents to export, as `check` sees them: a project's own files, or a source's templates.

import { join } from 'node:path';
import { answersFor } from '../../catalog/ask.ts';
import { findTemplate, openCatalog } from '../../catalog/catalog.ts';
import { type RenderedAgent, renderAgent } from '../../catalog/render/agent.ts';
import type { Question } from '../../catalog/schema.ts';
import { BUILTIN } from '../../catalog/sources/address.ts';
import { Sources } from '../../catalog/sources/open.ts';
import { permissionRules, readJson, settingsFiles } from '../../claude/settings.ts';
import { readProjectAgents, type SourceAgent } from '../../install/exportable.ts';
import { refuseUnknownAnswers } from '../../install/overrides.ts';
import { planFirstInstall } from '../../install/plan.ts';
import { readLock } from '../../lock/lock.ts';
import type { Context } from '../../shared/command.ts';
import { Disk } from '../../shared/disk.ts';
import { UsageError, UserError } from '../../shared/errors.ts';
import { findIgnored } from '../../shared/git.ts';
import { displayPath } from '../../shared/paths.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { didYouMean } from '../../shared/terminal/suggest.ts';
import { listed } from '../../shared/terminal/text.ts';
import { findPackage } from '../../wiring/packages.ts';
import { agentFile, projectTarget, rootOf, type Target, targetOf } from '../../wiring/target.ts';

export interface ExportSource {
  disk: Disk;
  target: Target;
  agents: SourceAgent[];
  /** The project, or the folder of `--from`. No file from outside it is exported. */
  root: string;
  /** The folders whose `skills` the agents may preload. */
  skillFolders: string[];
  /** The files that the agents are made from. */
  originals: string[];
  /** Its scripts come from a template, and nobody has agreed to them yet. */
  needsConsent: boolean;
  /** It is a commit's files in the cache, so no ignore rule applies to them. */
  isFetched?: boolean;
  notices: string[];
}

/** The named agents, or else all that were generated or adopted and that git does not ignore. */
export async function projectSource(names: string[], context: Context): Promise<ExportSource> {
  const target = targetOf('project', context.cwd, context.env);
  const root = rootOf(target);
  const records = readLock(target.folder).agents;
  const disk = new Disk();
  const present = readProjectAgents(target, [], records, context);
  const known = present.map(({ name }) => name);

  const ignored = await findIgnored(present.map(({ file }) => disk.realPath(file)));

  const agents: SourceAgent[] = [];
  const notices: string[] = [];
  for (const name of names.length > 0 ? new Set(names) : Object.keys(records)) {
    const agent = present.find((each) => each.name === name);
    const file = agentFile(target, name);
    const packagePath = findPackage(
      target,
      join(target.folder, records[name]?.adopted?.file ?? ''),
    );
    if (agent && names.length === 0 && ignored.has(disk.realPath(agent.file))) {
      notices.push(`${name} is left out, since git ignores its file. Name it to export it.`);
    } else if (agent) {
      agents.push(agent);
    } else if (packagePath !== undefined) {
      const message = `${name} belongs to ${packagePath}, and only the root's agents are exported.`;
      if (names.length > 0) throw new UserError(message, 'Adopt a copy in .claude/agents.');
      notices.push(`${name} is left out, since it belongs to ${packagePath}.`);
    } else if (disk.kind(file)) {
      const message = `${displayPath(file, context.cwd)} does not load as "${name}".`;
      throw new UserError(message, `${inlineCommand('check')} tells why.`);
    } else if (names.length > 0) {
      throw new UserError(`There is no agent named "${name}".`, didYouMean(name, known));
    } else {
      notices.push(`${name} is left out, since its file is gone.`);
    }
  }
  if (agents.length === 0) {
    throw new UserError(
      ['This project has no generated or adopted agent to export.', ...notices].join('\n'),
      'Create or adopt one, name one of your own, or export templates with --from.',
    );
  }
  const others = known.filter((name) => !Object.hasOwn(records, name));
  if (names.length === 0 && others.length > 0) {
    notices.push(`Left out, as neither generated nor adopted: ${listed(others)}.`);
  }
  notices.push(...settingsNotices(disk, target, context.cwd));
  const originals = agents.map(({ file }) => file);
  const skillFolders = [target.folder];
  return { disk, target, agents, root, skillFolders, originals, needsConsent: false, notices };
}

function settingsNotices(disk: Disk, target: Target, cwd: string): string[] {
  const settings = readJson(disk, settingsFiles(target.folder).shared);
  const rules = [...permissionRules(settings, 'deny'), ...permissionRules(settings, 'ask')];
  if (rules.length === 0) return [];
  const shown = displayPath(settings.file, cwd);
  return [`The deny and ask rules in ${shown} hold in this project only, and stay behind.`];
}

/**
 * The named templates, or else all, as they would be installed in the empty project `scratch`.
 * Nothing is detected there, so no answer comes from the repo in which the command happens to run.
 */
export async function templateSource(
  from: string,
  ids: string[],
  given: Map<string, unknown>,
  scratch: string,
  context: Context,
): Promise<ExportSource> {
  const here = targetOf('project', context.cwd, context.env);
  const { templateRefs, warnings } = await openCatalog(from, here, new Sources(context));
  const named = [...new Set(ids)].map((id) => findTemplate(id, templateRefs));
  const templates = (ids.length > 0 ? named : templateRefs).map(({ load }) => load());
  const questions: Question[] = templates.flatMap((template) => template.questions);
  refuseUnknownAnswers(given, questions);

  const notices = [...warnings];
  const rendered = new Map<string, RenderedAgent>();
  for (const template of templates) {
    const answers = await answersFor(template, given, {}, { ...context, cwd: scratch });
    const agent = await renderAgent({ template, answers, overrides: {} }, 'project');
    if (rendered.has(agent.name)) {
      const message = `Two of these agents would be named "${agent.name}".`;
      throw new UsageError(message, 'Name the templates to export.');
    }
    rendered.set(agent.name, agent);
    const unanswered = template.questions.filter(
      ({ name, detect, derived }) => detect && !derived && `${answers[name]}` === '',
    );
    for (const { name } of unanswered) {
      notices.push(`${agent.name}: ${name} is empty. To answer it, pass --set ${name}="…".`);
    }
  }

  const target = projectTarget(scratch);
  const plan = planFirstInstall(target, [...rendered.values()]).plan;
  const records = Object.fromEntries([...rendered].map(([name, { record }]) => [name, record]));
  const agents = readProjectAgents(target, plan, records, context);
  const broken = [...rendered.keys()].find((name) => !agents.some((each) => each.name === name));
  if (broken !== undefined) {
    const message = `The template of ${broken} gives an agent that does not load.`;
    throw new UserError(message, `${inlineCommand('registry check')} tells why.`);
  }
  const root = templateRefs[0]?.source.folder ?? scratch;
  const skillFolders = [projectTarget(root).folder, root];
  // The place of a plain agent file is `path:1`.
  const originals = templates.map(({ place }) => join(root, place([]).replace(/:\d+$/, '')));
  const needsConsent = from !== BUILTIN;
  const isFetched = templateRefs[0]?.source.isFetched;
  const disk = new Disk(plan);
  return { disk, target, agents, root, skillFolders, originals, needsConsent, isFetched, notices };
}
