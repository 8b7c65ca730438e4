import fs from 'fs-extra';
import type { NodePlopAPI } from 'node-plop';
import { openCatalog } from './catalog/catalog.ts';
import { BUILTIN } from './catalog/sources/address.ts';
import { Sources } from './catalog/sources/open.ts';
import type { TemplateRef } from './catalog/template.ts';
import type { AgentFlags, ProbeFlags } from './install/flags.ts';
import type { Context } from './shared/command.ts';
import { asUserError } from './shared/errors.ts';
import { escapeControls } from './shared/terminal/text.ts';
import { defineGenerator, plopError } from './subagent/generator.ts';
import { targetOf } from './wiring/target.ts';

/** The second argument of `plop.load`. */
interface PackConfig extends ProbeFlags, Pick<AgentFlags, 'from' | 'trust' | 'force'> {
  destBasePath?: string;
}

/** What `await plop.load('create-subagent')` runs. It adds `subagent:<id>` for each template. */
export default async function pack(plop: NodePlopAPI, config: PackConfig = {}): Promise<void> {
  const cwd = fs.realpathSync(config.destBasePath ?? '.');
  const context: Context = { cwd, env: process.env, interactive: false };
  const target = targetOf('project', cwd, context.env);
  // plop hands its own --force to the team's plopfile, but not on to packs.
  const force = config.force ?? process.argv.some((arg) => arg === '--force' || arg === '-f');
  const flags = { ...config, force };

  let templateRefs: TemplateRef[] = [];
  try {
    ({ templateRefs } = await openCatalog(config.from ?? BUILTIN, target, new Sources(context)));
  } catch (error) {
    defineFailure(plop, 'subagent', error);
  }
  for (const { id, load } of templateRefs) {
    const name = `subagent:${escapeControls(id)}`;
    try {
      const drafts = [{ template: load(), given: new Map(), overrides: {} }];
      defineGenerator(plop, name, { context, flags, target, drafts, asking: 'all' });
    } catch (error) {
      defineFailure(plop, name, error);
    }
  }
}

/** What cannot be read fails when it is run, so that the team's other generators still work. */
function defineFailure(plop: NodePlopAPI, name: string, error: unknown): void {
  plop.setGenerator(name, {
    description: escapeControls(asUserError(error).message),
    prompts: [],
    actions: [() => Promise.reject(plopError(error))],
  });
}
