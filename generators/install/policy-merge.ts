import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { policyText } from '../render/hook.ts';
import { normalized } from '../shared/read.ts';
import { GUARD_KINDS, type Policy } from '../wiring/files.ts';
import { type Merged, mergeLines, type Side, type Versions } from './merge.ts';

const policySchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.looseObject({
    version: v.literal(1),
    kind: v.picklist(GUARD_KINDS),
    allow: v.optional(v.array(v.string()), []),
  }),
);

export function parsePolicy(text: string | undefined): Policy | undefined {
  const result = v.safeParse(policySchema, normalized(text ?? ''));
  return result.success ? result.output : undefined;
}

/** Keeps what the user added to or took from the list, and applies what the template did. */
export function mergePolicy(versions: Versions, prefer?: Side): Merged {
  const [base, local, template] = [versions.base, versions.local, versions.template].map(
    parsePolicy,
  );
  if (versions.local === versions.base || !base || !local || !template)
    return mergeLines(versions, 'the policy', prefer);
  if (
    base.kind !== template.kind &&
    local.kind !== template.kind &&
    !isDeepStrictEqual(base, local)
  ) {
    // The same list means something else to another kind, so the lines are not merged.
    return mergeLines({ ...versions, base: '' }, 'the policy', prefer);
  }
  const kept = local.allow.filter(
    (entry) => template.allow.includes(entry) || !base.allow.includes(entry),
  );
  const added = template.allow.filter((entry) => !base.allow.includes(entry));
  const merged = {
    ...local,
    kind: base.kind === template.kind ? local.kind : template.kind,
    allow: [...new Set([...kept, ...added])],
  };
  if (isDeepStrictEqual(merged, template)) return { text: versions.template, conflicts: [] };
  return {
    text: isDeepStrictEqual(merged, local) ? versions.local : policyText(merged),
    conflicts: [],
  };
}
