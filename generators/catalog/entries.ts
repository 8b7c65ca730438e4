import { posix } from 'node:path';
import type { Fields } from '../claude/frontmatter.ts';
import { UserError } from '../shared/errors.ts';
import { inlineCommand } from '../shared/terminal/command-line.ts';
import { didYouMean } from '../shared/terminal/suggest.ts';
import { cached } from '../shared/values.ts';
import { type DataPath, parseYaml, type YamlFile } from '../shared/yaml-file.ts';
import { answerProblem, choicesOf } from './answers.ts';
import {
  entrySchema,
  type HookSpec,
  hookKindFor,
  hookRowOf,
  type Question,
  type RegistryEntry,
} from './schema.ts';
import { builtinSource, readSourceFile, type Source, sourceFiles } from './sources/source.ts';
import type { Template, TemplateFile, TemplateRef } from './template.ts';

const HOW_TO_FIX = `Fix the entry; ${inlineCommand('registry check')} tests it.`;

export function registryTemplates(source: Source): TemplateRef[] {
  return sourceFiles(source, 'registry').flatMap((path) => {
    const id = /^registry\/([^.].*)\.ya?ml$/i.exec(path)?.[1];
    return id === undefined ? [] : [{ id, source, load: () => loadEntry(source, id, path) }];
  });
}

function loadEntry(source: Source, id: string, path: string): Template {
  if (id.includes('/')) {
    throw new UserError(
      `${path}:1: entries in sub-folders are not read.`,
      'Move it up into registry/.',
    );
  }
  const file = parseYaml(path, readSourceFile(source, path) ?? '', HOW_TO_FIX);
  const entry = file.checked(entrySchema, file.data);
  const { extends: baseName } = entry;
  const base =
    baseName === undefined ? undefined : cached(bases, baseName, () => loadBase(baseName, file));
  const read = (name: string, at: DataPath): TemplateFile =>
    readTemplateFile(source, name, file.place(at));

  const ownPrompts = entry.template === undefined ? [] : [read(entry.template, ['template'])];
  const hook = mergedHook(base?.hook, entry.hook);
  const script = hook.script === undefined ? [] : [read(hook.script, ['hook', 'script'])];
  const besideScript = (hook.files ?? []).map((name, index) =>
    read(name, ['hook', 'files', index]),
  );
  // A variant under another name would otherwise be recommended beside its base.
  const replaced = base?.id === id ? base : undefined;
  // The base's examples would not answer the entry's own questions.
  const inheritedExamples = entry.questions ? undefined : base?.examples;
  const template: Template = {
    id,
    source,
    place: file.place,
    base,
    summary: entry.summary ?? base?.summary ?? '',
    group: entry.group ?? replaced?.group,
    role: entry.role ?? replaced?.role,
    core: entry.core ?? replaced?.core,
    suits: entry.suits ?? replaced?.suits,
    questions: mergedQuestions(base, entry, ownPrompts[0]?.text ?? ''),
    frontmatter: mergedFrontmatter(base?.frontmatter, entry.frontmatter),
    hook,
    prompts: (base?.prompts ?? []).concat(ownPrompts),
    hookFiles: script.concat(besideScript),
    examples: entry.examples ?? inheritedExamples ?? [],
  };
  const [at, problem] = problemIn(template, entry) ?? [];
  if (at) throw new UserError(`${file.place(at)}: ${problem}.`, HOW_TO_FIX);
  return template;
}

/** Many entries of a source may extend one template, which is read once. */
const bases = new Map<string, Template>();

function loadBase(name: string, file: YamlFile): Template {
  const templateRefs = registryTemplates(builtinSource());
  const templateRef = templateRefs.find(({ id }) => `builtin:${id}` === name);
  if (templateRef) return templateRef.load();
  const hint = didYouMean(
    name,
    templateRefs.map(({ id }) => `builtin:${id}`),
  );
  throw new UserError(`${file.place(['extends'])}: there is no template ${name}.`, hint);
}

function readTemplateFile(source: Source, name: string, place: string): TemplateFile {
  const path = posix.join('templates', name.replaceAll('\\', '/'));
  try {
    if (!path.startsWith('templates/') || posix.isAbsolute(name)) {
      throw new UserError(`${name} leads outside templates/.`, HOW_TO_FIX);
    }
    const text = readSourceFile(source, path);
    if (text === undefined) {
      throw new UserError(`${path} does not exist.`, 'Name a file under templates/.');
    }
    return { path, text };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(`${place}: ${error.message}`, error.hint);
  }
}

/** Where the fault stands in the entry, and what it is. */
type EntryProblem = [DataPath, string];

function problemIn(template: Template, entry: RegistryEntry): EntryProblem | undefined {
  const { hook, prompts, frontmatter, questions } = template;
  if (prompts.length === 0) return [[], '"template" is missing, so the agent has no prompt'];
  if (frontmatter.description === undefined) {
    return [['frontmatter'], '"frontmatter.description" is missing'];
  }
  if (entry.frontmatter?.tools === null) {
    return [
      ['frontmatter', 'tools'],
      '"frontmatter.tools" is empty; list the tools, or write "*" for all of them',
    ];
  }
  const ownNames = (entry.questions ?? []).map(({ name }) => name);
  const questionProblems = questions.map((question) => questionProblem(question, ownNames));
  return hookProblem(hook) ?? questionProblems.find(Boolean);
}

function hookProblem(hook: HookSpec): EntryProblem | undefined {
  const row = hookRowOf(hook);
  if ((row?.installs === 'script') !== (hook.script !== undefined)) {
    return [['hook'], '"hook.script" and the kind "script" go together'];
  }
  if (hook.allow && !row?.needs) {
    return [['hook', 'allow'], '"hook.allow" needs the kind "commands" or "paths"'];
  }
  const list = (['run', 'deny', 'edit'] as const).find((key) => hook[key]);
  if (list && row && row.installs !== 'policy') {
    return [['hook', list], `"hook.${list}" needs a guard, and the kind is "${hook.kind}"`];
  }
  return undefined;
}

function questionProblem(question: Question, ownNames: string[]): EntryProblem | undefined {
  const { name, type = 'text' } = question;
  const index = ownNames.lastIndexOf(name);
  const at = ['questions', index];
  if (ownNames.indexOf(name) !== index) return [at, `the question "${name}" is there twice`];
  if ((type === 'select' || type === 'multiselect') && choicesOf(question).length === 0) {
    return [at, `the question "${name}" needs "choices"`];
  }
  if (question.list !== undefined && type !== 'text') {
    return [at, `"list" is for text questions, and "${name}" is not one`];
  }
  if (question.default === undefined) return undefined;
  const problem = answerProblem(question, question.default);
  if (!problem) return undefined;
  return [[...at, 'default'], `the default does not fit: ${problem.replace(/[.?]$/, '')}`];
}

/** `null` drops a field. */
function mergedFrontmatter(base: Fields = {}, own: Fields = {}): Fields {
  const fields = Object.entries({ ...base, ...own });
  return Object.fromEntries(fields.filter(([, value]) => value !== null));
}

function mergedHook(base: HookSpec = {}, own: HookSpec = {}): HookSpec {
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

function mergedQuestions(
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
