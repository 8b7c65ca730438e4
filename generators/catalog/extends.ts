import type { Fields } from '../claude/frontmatter.ts';
import { type HookSpec, hookKindFor, type Question, type RegistryEntry } from './schema.ts';
import type { Template } from './template.ts';

/** `null` drops a field. */
export function mergedFrontmatter(base: Fields = {}, own: Fields = {}): Fields {
  const fields = Object.entries({ ...base, ...own });
  return Object.fromEntries(fields.filter(([, value]) => value !== null));
}

export function mergedHook(base: HookSpec = {}, own: HookSpec = {}): HookSpec {
  const kind = hookKindFor(own, base);
  // Inherited lists and examples belong to their kind, so another kind starts afresh.
  if (kind !== base.kind) return { ...own, kind };
  const hook = { ...base, ...own };
  if (hasOwnList(own)) hook.examples = own.examples;
  return hook;
}

function hasOwnList({ allow, run, deny, edit }: HookSpec = {}): boolean {
  return Boolean(allow ?? run ?? deny ?? edit);
}

export function mergedQuestions(
  base: Template | undefined,
  entry: RegistryEntry,
  ownPrompt: string,
): Question[] {
  const ownText = JSON.stringify([entry.frontmatter, entry.hook]) + ownPrompt;
  const ownCode = ownText.match(/<%[\s\S]*?%>/g)?.join('') ?? '';
  const merged = new Map<string, Question>();
  const replacesCommands = Boolean(
    (entry.hook?.allow && base?.hook.allow) || (entry.hook?.run && base?.hook.run),
  );
  for (const question of base?.questions ?? []) {
    merged.set(question.name, narrowQuestion(question, ownCode, replacesCommands));
  }
  for (const own of entry.questions ?? []) {
    const question = { ...merged.get(own.name) };
    if (own.default !== undefined) {
      // An inherited detector or `ifNotFound` would override the entry's own default.
      question.detect = undefined;
      question.ifNotFound = undefined;
    }
    if (own.list !== undefined) question.single = undefined;
    merged.set(own.name, { ...question, ...own });
  }
  return [...merged.values()];
}

/**
 * Narrows an inherited question for an entry whose own EJS uses its answer: that code may expect
 * one value, and never an empty one.
 */
function narrowQuestion(inherited: Question, ownCode: string, replacesCommands: boolean): Question {
  const uses = (name: string): boolean => new RegExp(`\\b${name}\\b`).test(ownCode);
  const question = { ...inherited };
  const { name, list, type } = question;
  if (uses(name) && question.default !== undefined) question.ifNotFound = undefined;
  // The inherited prompt must not name commands that the entry's own list leaves out.
  if (list !== undefined && !uses(list) && (uses(name) || replacesCommands)) question.single = true;
  if (type === 'commands' && !uses(name) && replacesCommands) question.detect = undefined;
  return question;
}
