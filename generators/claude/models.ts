/**
 * The ids that Anthropic's API serves: `Model` in the typings of @anthropic-ai/sdk, held by a test.
 */
export const CURRENT_MODELS = [
  'claude-fable-5',
  'claude-fable-5-1',
  'claude-fable-5-2',
  'claude-haiku-4-5',
  'claude-haiku-4-5-20251001',
  'claude-haiku-5-5',
  'claude-mythos-5',
  'claude-mythos-5-1',
  'claude-mythos-5-2',
  'claude-opus-4-5',
  'claude-opus-4-5-20251101',
  'claude-opus-4-6',
  'claude-opus-4-7',
  'claude-opus-4-8',
  'claude-opus-5',
  'claude-opus-5-5',
  'claude-opus-5-6',
  'claude-sonnet-4-6',
  'claude-sonnet-5',
  'claude-sonnet-5-5',
  'claude-sonnet-5-6',
];

/** Retired ids that Claude Code itself replaces with the latest Opus. */
export const REMAPPED_MODELS = [
  'claude-opus-4-0',
  'claude-opus-4-20250514',
  'claude-opus-4-1',
  'claude-opus-4-1-20250805',
];

/**
 * Without a prefix, `@` or `-v1`: other providers mark their ids so, and retire models at other
 * times.
 */
const ANTHROPIC_ID = /^claude-(?!.*-v\d+$)[a-z\d.-]+$/;
const FAMILY = /\b(?:fable|haiku|mythos|opus|sonnet)\b/;
const VERSION = /-(\d)(?:[-.](\d{1,2}))?(?!\d)/;
/** Claude 1 and 2 had no family in their ids. */
const BEFORE_FAMILIES = /^claude-(?:instant|[12]\b)/;

/** The id as Claude Code sends it to the API. */
export function apiModelId(model: string): string {
  return model
    .trim()
    .toLowerCase()
    .replace(/\[1m\]$/, '');
}

export function familyOf(id: string): string | undefined {
  return FAMILY.exec(id)?.[0];
}

/**
 * Whether Anthropic's API has retired this id or never had it. An id that may have come out after
 * the list above was made is taken to be served.
 */
export function isUnservedModel(id: string): boolean {
  if (CURRENT_MODELS.includes(id) || !ANTHROPIC_ID.test(id)) return false;
  const family = familyOf(id);
  if (!family) return BEFORE_FAMILIES.test(id);
  const version = versionOf(id);
  if (version === undefined) return id === `claude-${family}` || id === `claude-${family}-latest`;
  const known = CURRENT_MODELS.filter((model) => familyOf(model) === family);
  return known.some((model) => (versionOf(model) ?? 0) >= version);
}

/** A number to compare by: 4.5 is 405. */
function versionOf(id: string): number | undefined {
  const [, major, minor = '0'] = VERSION.exec(id) ?? [];
  return major === undefined ? undefined : Number(major) * 100 + Number(minor);
}
