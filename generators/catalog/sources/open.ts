import { join } from 'node:path';
import fs from 'fs-extra';
import type { Context } from '../../shared/command.ts';
import { UserError } from '../../shared/errors.ts';
import { isFolder } from '../../shared/paths.ts';
import { cached } from '../../shared/values.ts';
import { rootOf, type Target } from '../../wiring/target.ts';
import { type Address, BUILTIN, parseAddress } from './address.ts';
import { builtinSource, type Source } from './source.ts';

/** Opens sources for one run, fetching each at most once however many agents and repos use it. */
export class Sources {
  readonly #opened = new Map<string, Promise<Source>>();

  readonly #labelled = new Map<string, Source>();

  constructor(readonly context: Context) {}

  /** A source as typed after `--from`, labelled for this target's lock. */
  typed(from: string, target: Target): Promise<Source> {
    return this.#open(from, this.context.cwd, target);
  }

  /** A source as this target's lock records it. */
  recorded(label: string, target: Target): Promise<Source> {
    return this.#open(label, rootOf(target), target);
  }

  async #open(text: string, base: string, target: Target): Promise<Source> {
    if (text === BUILTIN) return builtinSource();
    const address = parseAddress(text, base, rootOf(target));
    const key = `${address.location}#${address.ref}`;
    const opening = cached(this.#opened, key, () => open(address, this.context));
    // One object for each label, so that callers can keep what they have read from it.
    const source = { ...(await opening), label: address.label };
    return cached(this.#labelled, `${key} ${address.label}`, () => source);
  }
}

/** A folder's label is relative to the scope whose lock holds it. */
export function relabelled(source: Source, from: Target, to: Target): Source {
  if (source.label === BUILTIN) return source;
  return { ...source, label: parseAddress(source.label, rootOf(from), rootOf(to)).label };
}

async function open(address: Address, context: Context): Promise<Source> {
  const { fetchSource, headCommit } = await import('./cache.ts');
  const { label, location: folder } = address;
  if (!address.isFolder) return fetchSource(address, context);
  if (!isFolder(folder)) {
    const hint = /^[\w-]+\/[\w.-]+$/.test(label)
      ? `Did you mean github:${label}?`
      : 'Name a folder, a git URL or github:owner/repo.';
    throw new UserError(`The source ${label} is not a folder.`, hint);
  }
  return {
    label,
    folder,
    commit: fs.existsSync(join(folder, '.git')) ? await headCommit(folder, context) : undefined,
  };
}
