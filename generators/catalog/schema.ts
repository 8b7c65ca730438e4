import * as v from 'valibot';
import { ALL_HOOK_KINDS, HOOK_KIND_TABLE, type HookKindRow } from '../wiring/hook-kinds.ts';
import { DETECTOR_NAMES } from './detect/detector.ts';

function optional<S extends v.GenericSchema>(schema: S, description: string) {
  return v.optional(v.pipe(schema, v.description(description)));
}

// A string has one item on each line.
const texts = v.union([v.array(v.string()), v.string()]);
const answer = v.union([
  v.string(),
  v.number(),
  v.boolean(),
  v.array(v.union([v.string(), v.number()])),
]);
const choice = v.union([
  v.string(),
  v.number(),
  v.strictObject({ value: v.string(), label: v.string() }),
]);

const variable = v.pipe(
  v.string(),
  v.regex(
    /^(?!(?:constructor|prototype)$)[A-Za-z]\w*$/,
    'must be usable as a variable name, like testCommand',
  ),
);

const question = v.strictObject({
  name: v.pipe(variable, v.description('The key for --set, and the variable in EJS')),
  type: optional(
    v.picklist(['text', 'confirm', 'select', 'multiselect', 'commands', 'lines']),
    'Default: text',
  ),
  message: optional(v.string(), 'The question as asked'),
  default: optional(answer, 'A text question must be answered unless its default is ""'),
  detect: optional(
    v.picklist(DETECTOR_NAMES),
    'Finds the default in the project; `default` is the fallback',
  ),
  derived: optional(
    v.boolean(),
    'Never asked: `detect` works it out from the earlier answers, and again when one is changed',
  ),
  ifNotFound: optional(
    v.string(),
    'Where `detect` finds nothing, the answer is empty and the run prints this sentence',
  ),
  list: optional(
    variable,
    'Lets a text question take several answers. EJS sees all under this name, and the first under `name`',
  ),
  choices: optional(v.array(choice), 'For select and multiselect'),
  replacedBy: optional(
    v.string(),
    'A frontmatter field, or `prompt`; the question is skipped when a flag sets that',
  ),
});

const hook = v.strictObject({
  kind: optional(v.picklist([...ALL_HOOK_KINDS, 'auto']), 'auto picks a guard to fit the tools'),
  preset: optional(v.string(), 'For the kind auto: EJS that gives `work` to pick that, or nothing'),
  allow: optional(
    texts,
    'Commands for `commands`, globs for `paths`; one for each line, and EJS may be used',
  ),
  run: optional(
    texts,
    'Commands that may run, one for each line. One that ends in ` *` takes any further arguments',
  ),
  deny: optional(texts, 'Commands that never run, whatever the kind and `run` allow'),
  edit: optional(texts, 'Globs that it may write, one for each line. A first `!` excludes files'),
  script: optional(v.string(), 'Your own PreToolUse script, under templates/'),
  files: optional(v.array(v.string()), 'More files under templates/ to copy beside the script'),
  examples: optional(
    v.strictObject({ allow: v.optional(texts), deny: v.optional(texts) }),
    'Calls that the hook must pass and stop. They are judged, never run',
  ),
});

const suits = v.union([
  v.picklist(['always', 'never']),
  v.strictObject({
    detect: optional(v.picklist(DETECTOR_NAMES), 'It suits a repo where this finds something'),
    files: optional(
      v.array(v.pipe(v.string(), v.nonEmpty('must not be empty'))),
      'It suits a repo with a file that matches one of these globs',
    ),
  }),
]);

/** One file under registry/. It also gives the JSON Schema that `registry init` writes. */
export const entrySchema = v.strictObject({
  summary: optional(v.string(), 'One line for the list and the picker'),
  extends: optional(
    v.pipe(v.string(), v.regex(/^builtin:/, 'must have the form builtin:<id>')),
    'As in builtin:reviewer',
  ),
  group: optional(v.string(), 'The job that the picker lists it under, such as Review or Test'),
  role: optional(
    v.array(v.string()),
    'Names for its job, such as "code review". It is not recommended where an agent has that job',
  ),
  core: optional(v.number(), 'Lists the template among the first, in the order of this number'),
  suits: optional(suits, 'When the wizard ticks the template, and --recommended creates it'),
  questions: optional(v.array(question), 'Asked by the wizard, or answered with --set'),
  frontmatter: optional(
    v.record(v.string(), v.unknown()),
    "The agent's fields. Strings may use EJS; null drops an inherited field",
  ),
  hook: optional(hook, 'The PreToolUse hook'),
  template: optional(v.string(), 'The system prompt: an EJS file under templates/'),
  examples: optional(
    v.array(v.record(v.string(), answer)),
    'Sets of answers that `registry check` renders',
  ),
});

export type RegistryEntry = v.InferOutput<typeof entrySchema>;
export type Question = v.InferOutput<typeof question> & {
  /** It has a `list`, but the entry that inherits it can only use one answer. */
  single?: true;
};
export type Suits = v.InferOutput<typeof suits>;
export type HookSpec = v.InferOutput<typeof hook>;

/** The kind that an entry names, implies by its other keys, or inherits. */
export function hookKindFor(own: HookSpec, base: HookSpec): HookSpec['kind'] {
  if (own.kind) return own.kind;
  if (own.script !== undefined) return 'script';
  return base.kind ?? (own.run || own.deny || own.edit ? 'auto' : 'none');
}

/** Undefined for `auto`, which becomes a kind only once the agent's tools are known. */
export function hookRowOf({ kind = 'none' }: HookSpec): HookKindRow | undefined {
  return kind === 'auto' ? undefined : HOOK_KIND_TABLE[kind];
}
