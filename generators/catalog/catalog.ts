import { join } from 'node:path';
import fs from 'fs-extra';
import { ADOPTED, type Lock, readLock } from '../lock/lock.ts';
import { UsageError, UserError } from '../shared/errors.ts';
import { inlineCommand } from '../shared/terminal/command-line.ts';
import { didYouMean } from '../shared/terminal/suggest.ts';
import type { Target } from '../wiring/target.ts';
import { registryTemplates } from './entries.ts';
import { BUILTIN } from './sources/address.ts';
import type { Sources } from './sources/open.ts';
import { builtinSource, emptySubmodules, type Source, submoduleError } from './sources/source.ts';
import type { TemplateRef } from './template.ts';

/** The templates that a run can choose from. */
interface Catalog {
  /** Where two share an id, the earlier one is meant. */
  templateRefs: TemplateRef[];
  warnings: string[];
}

export function hasRegistry({ folder }: Source): boolean {
  return fs.existsSync(join(folder, 'registry'));
}

export async function listTemplates(source: Source): Promise<TemplateRef[]> {
  if (hasRegistry(source)) return registryTemplates(source);
  const { agentFileTemplates } = await import('./agent-files.ts');
  return agentFileTemplates(source);
}

/** An error for each empty submodule that could have held templates. */
function skippedSubmodules(source: Source): UserError[] {
  const submodules = emptySubmodules(source).filter(
    ({ folder }) => !hasRegistry(source) || /^(registry|templates|skills)(\/|$)/.test(folder),
  );
  return submodules.map((submodule) => submoduleError(source, submodule));
}

/**
 * The templates of `from`; without it, those of the sources that the target's lock remembers, then
 * the built-in ones.
 */
export async function openCatalog(
  from: string | undefined,
  target: Target,
  sources: Sources,
): Promise<Catalog> {
  const catalog: Catalog = { templateRefs: [], warnings: [] };
  const add = async (source: Source): Promise<void> => {
    catalog.templateRefs.push(...(await listTemplates(source)));
    for (const { message, hint } of skippedSubmodules(source)) {
      catalog.warnings.push(`${message} ${hint}`);
    }
    if (source.unreachable) {
      catalog.warnings.push(`${source.unreachable}. Using the copy from the last fetch.`);
    }
  };
  if (from !== undefined) {
    const source = await sources.typed(from, target);
    await add(source);
    if (catalog.templateRefs.length > 0) return catalog;
    throw (
      skippedSubmodules(source)[0] ??
      new UserError(
        `${source.label} holds no templates.`,
        'A source needs registry/*.yaml entries, or agent files.',
      )
    );
  }
  const lock = readLock(target.folder);
  for (const label of new Set(Object.values(lock.agents).map(({ source }) => source))) {
    if (label === BUILTIN || label === ADOPTED) continue;
    try {
      await add(await sources.recorded(label, target));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      catalog.warnings.push(`This project's source is left out. ${error.message}`);
      catalog.templateRefs.push(...failingTemplates(lock, label, error));
    }
  }
  await add(builtinSource());
  return { ...catalog, templateRefs: preferredFirst(catalog.templateRefs, lock) };
}

/**
 * Of two templates with one id, the one that the project already uses is meant, so that a command
 * can be repeated. After that a team's entry beats a built-in one, but a file that turns up in a
 * collection does not.
 */
function preferredFirst(templateRefs: TemplateRef[], lock: Lock): TemplateRef[] {
  const isInUse = ({ id, source }: TemplateRef): boolean =>
    Object.values(lock.agents).some(
      (record) => record.template === id && record.source === source.label,
    );
  const inUse = templateRefs.filter(isInUse);
  const builtin = new Set(
    templateRefs.filter(({ source }) => source.label === BUILTIN).map(({ id }) => id),
  );
  const isOutranked = (templateRef: TemplateRef): boolean => {
    if (inUse.includes(templateRef)) return false;
    if (inUse.some(({ id }) => id === templateRef.id)) return true;
    return builtin.has(templateRef.id) && !hasRegistry(templateRef.source);
  };
  const preferred = templateRefs.filter((templateRef) => !isOutranked(templateRef));
  return preferred.concat(templateRefs.filter(isOutranked));
}

/** Keeps a built-in template from quietly standing in for a team's one of the same name. */
function failingTemplates(lock: Lock, label: string, error: UserError): TemplateRef[] {
  const load = (): never => {
    throw error;
  };
  const records = Object.values(lock.agents).filter(({ source }) => source === label);
  return records.map(({ template }) => ({ id: template, source: { label, folder: '' }, load }));
}

/** `builtin:<id>` reaches a built-in template whatever the catalog holds. */
export function findTemplate(
  typed: string,
  templateRefs: TemplateRef[],
  commandNames: string[] = [],
): TemplateRef {
  const id = typed.replace(/^builtin:/, '');
  const among = id === typed ? templateRefs : registryTemplates(builtinSource());
  const templateRef = among.find((candidate) => candidate.id === id);
  if (templateRef) return templateRef;
  const ids = among.map((candidate) => candidate.id);
  const words = [...ids, ...commandNames];
  throw new UsageError(
    `There is no template "${typed}".`,
    didYouMean(id, words, `${inlineCommand('list')} shows them all.`),
  );
}
