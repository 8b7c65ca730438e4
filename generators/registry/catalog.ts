import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal, UsageError } from '../errors.ts';
import type { Scope } from '../files/scope.ts';
import { type Lock, readLock } from '../lock/lock.ts';
import { BUILTIN } from '../sources/address.ts';
import type { Sources } from '../sources/open.ts';
import { builtinSource, type Source } from '../sources/source.ts';
import { didYouMean } from '../terminal/suggest.ts';
import { entryOffers } from './entries.ts';
import type { Offer } from './template.ts';

/** The templates that a run can choose from. */
export interface Catalog {
  /** Where two share an id, the earlier one is meant. */
  offers: Offer[];
  warnings: string[];
}

export function hasRegistry({ folder }: Source): boolean {
  return existsSync(join(folder, 'registry'));
}

export async function offersOf(source: Source): Promise<Offer[]> {
  if (hasRegistry(source)) return entryOffers(source);
  const { plainFileOffers } = await import('./plain-files.ts');
  return plainFileOffers(source);
}

/** The templates of `from`; without it, those of the sources that the scope's lock remembers, then the built-in ones. */
export async function openCatalog(
  from: string | undefined,
  scope: Scope,
  sources: Sources,
): Promise<Catalog> {
  const catalog: Catalog = { offers: [], warnings: [] };
  const add = async (source: Source): Promise<void> => {
    catalog.offers.push(...(await offersOf(source)));
    if (source.unreachable)
      catalog.warnings.push(`${source.unreachable}. Using the copy from the last fetch.`);
  };
  if (from !== undefined) {
    const source = await sources.typed(from, scope);
    await add(source);
    if (catalog.offers.length > 0) return catalog;
    throw new Refusal(
      `${source.label} holds no templates.`,
      'A source needs registry/*.yaml entries, or agent files.',
    );
  }
  const lock = readLock(scope.folder);
  for (const label of new Set(Object.values(lock.agents).map(({ source }) => source))) {
    if (label === BUILTIN) continue;
    try {
      await add(await sources.recorded(label, scope));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      catalog.warnings.push(`This project's source is left out. ${error.message}`);
      catalog.offers.push(...unavailable(lock, label, error));
    }
  }
  await add(builtinSource());
  return { ...catalog, offers: preferredFirst(catalog.offers, lock) };
}

/**
 * Of two templates with one id, the one that the project already uses is meant, so that a command can be repeated.
 * After that a team's entry beats a built-in one, but a file that turns up in a collection does not.
 */
function preferredFirst(offers: Offer[], lock: Lock): Offer[] {
  const isInUse = ({ id, source }: Offer): boolean =>
    Object.values(lock.agents).some(
      (record) => record.template === id && record.source === source.label,
    );
  const inUse = offers.filter(isInUse);
  const builtin = new Set(
    offers.filter(({ source }) => source.label === BUILTIN).map(({ id }) => id),
  );
  const givesWay = (offer: Offer): boolean =>
    !inUse.includes(offer) &&
    (inUse.some(({ id }) => id === offer.id) ||
      (builtin.has(offer.id) && !hasRegistry(offer.source)));
  return [...offers.filter((offer) => !givesWay(offer)), ...offers.filter(givesWay)];
}

/** Keeps a built-in template from quietly standing in for a team's one of the same name. */
function unavailable(lock: Lock, label: string, error: Refusal): Offer[] {
  const load = (): never => {
    throw error;
  };
  const records = Object.values(lock.agents).filter(({ source }) => source === label);
  return records.map(({ template }) => ({ id: template, source: { label, folder: '' }, load }));
}

/** `builtin:<id>` reaches a built-in template whatever the catalog holds. */
export function findOffer(typed: string, offers: Offer[]): Offer {
  const id = typed.replace(/^builtin:/, '');
  const among = id === typed ? offers : entryOffers(builtinSource());
  const offer = among.find((candidate) => candidate.id === id);
  if (offer) return offer;
  const ids = among.map((candidate) => candidate.id);
  const words = [...ids, 'list', 'check', 'rehearse', 'status', 'update', 'remove', 'registry'];
  throw new UsageError(
    `There is no template "${typed}".`,
    didYouMean(id, words, '`create-subagent list` shows them all.'),
  );
}
