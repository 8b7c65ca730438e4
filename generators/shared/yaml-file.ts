import * as v from 'valibot';
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { UserError } from './errors.ts';
import { normalizedInput } from './read.ts';
import { didYouMean } from './terminal/suggest.ts';

const TYPE_NAMES: Record<string, string> = {
  Object: 'a map of keys and values',
  Array: 'a list',
  string: 'text',
};

export type DataPath = (string | number)[];

/** A parsed data file whose errors name the file and the line. */
export interface YamlFile {
  data: unknown;
  /** `file:line` of the value at `path`, or of the nearest thing around it. */
  place(path: DataPath): string;
  /** Checks `value`, which stands at `at`, against a schema. */
  checked<S extends v.GenericSchema>(schema: S, value: unknown, at?: DataPath): v.InferOutput<S>;
}

/**
 * With `numbersAsText`, `1.10` stays as typed. `hint` is the next step after any mistake in the
 * file.
 */
export function parseYaml(
  file: string,
  text: string,
  hint: string,
  numbersAsText: boolean = false,
): YamlFile {
  const lineCounter = new LineCounter();
  const source = normalizedInput(text);
  const document = parseDocument(source, {
    lineCounter,
    prettyErrors: false,
    merge: true,
    logLevel: 'error',
  });
  const at = (offset: number): string => `${file}:${Math.max(1, lineCounter.linePos(offset).line)}`;
  const [error] = document.errors;
  if (error) {
    const [offset] = error.pos;
    const line = source.split('\n')[lineCounter.linePos(offset).line - 1] ?? '';
    const cause = pastingMistakeIn(line) ?? error.message;
    throw new UserError(`${at(offset)}: not valid YAML: ${cause}.`, hint);
  }
  if (numbersAsText) {
    visit(document, {
      Scalar(_, node): void {
        if (typeof node.value === 'number') node.value = node.source;
      },
    });
  }
  const place = (path: DataPath): string => at(findOffset(document.contents, path, 0));
  let data: unknown;
  try {
    data = document.toJS();
    JSON.stringify(data);
  } catch (cause) {
    throw new UserError(
      `${at(0)}: its aliases cannot be expanded: ${(cause as Error).message.split('\n')[0]}.`,
      hint,
    );
  }
  return {
    data,
    place,
    checked(schema, value, base = []) {
      const result = v.safeParse(schema, value, { abortPipeEarly: true });
      if (result.success) return result.output;
      // A misspelt key also shows as a missing one; the misspelling is the better thing to report.
      const issue = result.issues.find(({ expected }) => expected === 'never') ?? result.issues[0];
      const path = [...base, ...(issue.path ?? []).map(({ key }) => key as string | number)];
      const subject = path.length > 0 ? `"${path.join('.')}"` : 'the file';
      if (issue.expected === 'never') {
        throw new UserError(
          `${place(path)}: unknown key ${subject}.`,
          didYouMean(String(path.at(-1)), keysIn(schema), hint),
        );
      }
      throw new UserError(`${place(path)}: ${subject} ${describeIssue(issue)}.`, hint);
    },
  };
}

/** What comes along with text that is copied from a page, and the parser's message does not name. */
function pastingMistakeIn(line: string): string | undefined {
  if (line.includes('\u00a0')) return 'this line has a no-break space in place of a plain one';
  return line.startsWith('```') ? 'this line is the fence of a Markdown code block' : undefined;
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  if (issue.kind === 'validation') return issue.message;
  if (issue.input === undefined) return 'is missing';
  if (issue.input === null) return 'is empty';
  const expected = TYPE_NAMES[issue.expected ?? ''] ?? issue.expected;
  return `must be ${expected}, not ${issue.received}`;
}

function keysIn(schema: object): string[] {
  const {
    entries = {},
    wrapped,
    item,
  } = schema as { entries?: Record<string, object>; wrapped?: object; item?: object };
  const inner = [...Object.values(entries), wrapped, item].filter((part) => part !== undefined);
  return [...Object.keys(entries), ...inner.flatMap(keysIn)];
}

function findOffset(node: unknown, [step, ...rest]: DataPath, around: number): number {
  if (isSeq(node) && typeof step === 'number') {
    const item = node.items[step];
    return isNode(item) ? findOffset(item, rest, item.range?.[0] ?? around) : around;
  }
  if (!isMap(node)) return around;
  const pair = node.items.find(({ key }) => isScalar(key) && key.value === step);
  if (!isScalar(pair?.key)) return around;
  return findOffset(pair.value, rest, pair.key.range?.[0] ?? around);
}
