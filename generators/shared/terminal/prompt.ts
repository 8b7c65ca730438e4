import { clipped, color, escapeControls, wrap } from './text.ts';

/** `lines` asks for one text after another, until one is left empty. */
export type PromptType = 'input' | 'confirm' | 'list' | 'checkbox' | 'lines';
export type Reply = string | boolean | string[];
/** What inquirer has collected, by the name of each of its questions. */
export type Replies = Record<string, unknown>;

export interface Choice {
  value: string;
  label: string;
  /** Shown in a column before the label, on the first of the choices that share it. */
  group?: string;
  /** Shown after the label. */
  note?: string;
  /** Draws the eye to the note, which is otherwise dim. */
  isHighlighted?: boolean;
  /** Shown below the list while the cursor is on this choice. */
  description?: string;
}

/** One question for the user. Its texts may be other people's: they are escaped when shown. */
export interface Prompt {
  message: string;
  /** For a checkbox, the values that are ticked. */
  default?: Reply;
  choices?: Choice[];
  /** Lets the user of a list or checkbox type a value. Without choices, only that is asked. */
  other?: { label: string; message: string };
  /** Puts the default on the line, to be edited. */
  isEditable?: boolean;
  /** Says what is wrong with a reply, if anything is. */
  problem?: (reply: Reply) => string | undefined;
}

/** A question in the form that plop and every version of inquirer take. */
export interface InquirerQuestion {
  type: PromptType;
  name: string;
  message: string | (() => string);
  /** What `plop --help` prints in place of the message. */
  help?: string;
  when: boolean | ((replies: Replies) => boolean | Promise<boolean>);
  default?: () => unknown;
  choices?: InquirerChoice[] | (() => InquirerChoice[]);
  validate?: (input: unknown, replies: Replies) => true | string;
  filter?: (input: string) => Reply;
  pageSize?: number;
  theme?: { style: { answer: (text: string) => string } };
  readonly prefill?: 'editable' | 'tab';
}

interface InquirerChoice {
  value: string;
  name: string;
  short: string;
  description?: string;
}

// No answer can hold a NUL, so this is never a real value.
const OTHER = '\0other';
// The cursor and the tick mark, and a free column at the edge.
const CHOICE_MARGIN = 4;
const LONGEST_MESSAGE_BESIDE_INPUT = 40;
const ROWS_AROUND_CHOICES = 7;
const LONGEST_GROUP = 12;
const MOST_LINES = 20;

/**
 * Turns a prompt into inquirer's questions: the prompt itself, and an input for `other`.
 * `promptAfter` is given the replies so far, and returns nothing if there is nothing to ask.
 */
export function inquirerQuestions(
  name: string,
  type: PromptType,
  promptAfter: (replies: Replies) => Promise<Prompt | undefined>,
): InquirerQuestion[] {
  if (type === 'lines') return lineQuestions(name, promptAfter);
  const isChoice = type === 'list' || type === 'checkbox';
  // inquirer calls `when` before a question's other functions, which then read these.
  let isAsked = false;
  let prompt: Prompt = { message: '' };
  const hasChoices = (): boolean => (prompt.choices ?? []).length > 0;
  const verdict = (reply: Reply | undefined): true | string => {
    const problem = prompt.problem?.(reply ?? '');
    return problem === undefined ? true : fitted(problem);
  };

  const pageSize = Math.max(5, (process.stdout.rows || 24) - ROWS_AROUND_CHOICES);
  const allChoices = (): Choice[] => {
    const { choices = [], other } = prompt;
    return other ? [...choices, { value: OTHER, label: other.label }] : choices;
  };
  const mainMessage = (): string => {
    if (type === 'input') return inputMessage(prompt.message);
    // inquirer gives no sign that a list goes on.
    const { length } = allChoices();
    const more = length > pageSize ? ` (${length} choices; the list scrolls)` : '';
    return fitted(prompt.message + more);
  };
  const typedMessage = (): string =>
    inputMessage((hasChoices() && prompt.other?.message) || prompt.message);

  const main: InquirerQuestion = {
    type,
    name,
    async when(replies) {
      const next = await promptAfter(replies);
      isAsked = next !== undefined;
      prompt = next ?? prompt;
      return isAsked && (!isChoice || hasChoices());
    },
    message: mainMessage,
    theme: { style: { answer: (text) => answerAfter(mainMessage(), text) } },
    default: () => (type === 'input' ? inputDefault(prompt.default) : prompt.default),
    get prefill() {
      return prompt.isEditable ? 'editable' : 'tab';
    },
    validate(input) {
      const reply = Array.isArray(input) ? input.map(tickedValue) : (input as Reply);
      return [reply].flat().includes(OTHER) || verdict(reply);
    },
  };
  if (!isChoice) return [main];
  main.pageSize = pageSize;
  main.choices = () => inquirerChoices(allChoices());

  const typed: InquirerQuestion = {
    type: 'input',
    name: `${name}-typed`,
    when: (replies) => isAsked && (!hasChoices() || [replies[name]].flat().includes(OTHER)),
    message: typedMessage,
    theme: { style: { answer: (text) => answerAfter(typedMessage(), text) } },
    validate: (text, replies) => verdict(replyTo(name, type, { ...replies, [typed.name]: text })),
  };
  return [main, typed];
}

/** inquirer cannot repeat a question, so there is one for each line that may be typed. */
function lineQuestions(
  name: string,
  promptAfter: (replies: Replies) => Promise<Prompt | undefined>,
): InquirerQuestion[] {
  let prompt: Prompt | undefined;
  return lineKeys(name).map((key, index, keys) => ({
    type: 'input',
    name: key,
    async when(replies) {
      if (index === 0) prompt = await promptAfter(replies);
      if (!prompt) return false;
      // Emptying one of the lines that it had takes out only that line.
      const hadLine = Boolean([prompt.default].flat()[index]);
      return index === 0 || hadLine || String(replies[keys[index - 1] ?? ''] ?? '').trim() !== '';
    },
    message: () =>
      index === 0 ? `${fitted(prompt?.message ?? '')}\n  1.` : `${index + 1}. (empty to finish)`,
    default: () => inputDefault([prompt?.default].flat()[index]),
    prefill: 'editable',
    // Flags can give more lines than there are questions, so the last reply carries the rest.
    filter: (text) =>
      index < MOST_LINES - 1
        ? text
        : [text, ...[prompt?.default].flat().slice(MOST_LINES).map(String)],
    validate(text) {
      const problem = prompt?.problem?.([String(text)]);
      return problem === undefined || fitted(problem);
    },
  }));
}

function lineKeys(name: string): string[] {
  return Array.from({ length: MOST_LINES }, (_, index) => `${name}-line-${index}`);
}

/** Reads back what the questions of `inquirerQuestions` collected, if they were asked. */
export function replyTo(name: string, type: PromptType, replies: Replies): Reply | undefined {
  if (type === 'lines') {
    const lines = lineKeys(name).flatMap(
      (key) => (replies[key] as string | string[] | undefined) ?? [],
    );
    return lines.length > 0 ? lines.filter((line) => line.trim() !== '') : undefined;
  }
  const picked = replies[name] as Reply | undefined;
  const typed = replies[`${name}-typed`] as string | undefined;
  if (typed === undefined) return picked;
  if (type === 'list') return typed;
  const ticked = Array.isArray(picked) ? picked.filter((value) => value !== OTHER) : [];
  return typed.trim() === '' ? ticked : [...ticked, typed];
}

/** Lays choices out in columns that fit the terminal. */
export function inquirerChoices(choices: Choice[]): InquirerChoice[] {
  const groupWidth = Math.max(
    0,
    ...choices.map(({ group }) => (group ? Math.min(group.length, LONGEST_GROUP) + 2 : 0)),
  );
  const room = (process.stdout.columns || 80) - CHOICE_MARGIN - groupWidth;
  const widths = choices.map(({ label, note }) => (note ? label.length : 0));
  const labelWidth = Math.min(Math.max(...widths), Math.floor(room * 0.6));
  return choices.map(({ value, label, group = '', note, isHighlighted, description }, index) => {
    let name = clipped(label, room);
    if (note && name.length < room - 10) {
      const padded = `${name.padEnd(labelWidth)}  `;
      const paint = isHighlighted ? color.green : color.dim;
      name = padded + paint(clipped(note, room - padded.length));
    }
    const heading = group === choices[index - 1]?.group ? '' : clipped(group, LONGEST_GROUP);
    if (groupWidth > 0) name = color.bold(heading.padEnd(groupWidth)) + name;
    const short = value === OTHER ? '…' : escapeControls(label);
    return { value, name, short, description: description && wrap(escapeControls(description)) };
  });
}

/** The inquirer of the plop command hands `validate` values, and ours whole choices. */
function tickedValue(item: string | InquirerChoice): string {
  return typeof item === 'string' ? item : item.value;
}

/** inquirer puts two columns before a message, and would break a long one in mid-word. */
function fitted(text: string): string {
  return wrap(`? ${escapeControls(text)}`, 2).slice(2);
}

/** The answer that stays on the screen, broken at words from where the message ends. */
function answerAfter(message: string, answer: string): string {
  const lastLine = `? ${message}`.split('\n').at(-1) ?? '';
  const filler = '.'.repeat(lastLine.length);
  return color.cyan(wrap(`${filler} ${answer}`, 2).slice(filler.length).replace(/^ /, ''));
}

function inputMessage(message: string): string {
  return message.length > LONGEST_MESSAGE_BESIDE_INPUT ? `${fitted(message)}\n ` : fitted(message);
}

function inputDefault(value: Reply | undefined): string | undefined {
  return escapeControls(String(value ?? '')) || undefined;
}

/** Adds a choice for each current value that has none, so that Enter changes nothing. */
export function includingCurrent(choices: Choice[], current: string[]): Choice[] {
  const missing = current.filter((value) => !choices.some((choice) => choice.value === value));
  return [...choices, ...missing.map((value) => ({ value, label: value }))];
}
