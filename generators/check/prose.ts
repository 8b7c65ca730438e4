// Tells what a prompt orders from what it only mentions. Anything doubtful is taken for a mention.

const TOOL_MENTION = /\b([A-Z][A-Za-z]+)[`*]* tool\b/g;
const CLAUSE_START = String.raw`(?:^[\s\d.)*_#+-]*|[,:;]\**\s+|\b(?:then|and|first|please|always|you (?:must|should|will))\**\s+)`;
const ORDER = new RegExp(
  String.raw`${CLAUSE_START}\**(?:use|call|invoke)\** (?:the |your )?[\`*]*$`,
  'i',
);
const COMMAND_MENTION = /`([^`\n]+)`/g;
const RUN_LEAD = String.raw`run|execute|(?:start|starting|begin) with|(?:run|find|get|check) [\w ]{1,30} with`;
const RUN_ORDER = new RegExp(String.raw`${CLAUSE_START}\**(?:${RUN_LEAD})\**:? $`, 'i');
const MEANS = /\b(?:using|with|via) the [`*]*$/i;
const STARTS_AS_ORDER =
  /^[\s\d.)*_#+-]*(?:write|save|create|edit|update|read|run|search|fetch|ask|store|record)\b/i;
/** Denials, conditions, quotations, and talk of what someone else does. */
const DOUBT =
  /n['’]t\b|["“❌]|\b(?:not|no|never|cannot|avoid|without|instead|rather|if|unless|otherwise|available|only|or|main|parent|caller|orchestrator|they|their|it (?:to|should|must|can|will)|agents?|subagents?|e\.g)\b/i;
const DOUBTFUL_HEADING =
  /n['’]t\b|❌|\b(?:not|never|avoid|forbidden|prohibited|anti-?patterns?|examples?|wrong|bad)\b/i;
const EXAMPLE_LEAD = /n['’]t\b|❌|\b(?:not|never|wrong|instead of|e\.g|examples?|such as)\b/i;
const NEGATION =
  /n['’]t\b|❌|\b(?:not|never|no|avoid|forbidden|prohibited|instead of|rather than)\b/i;
const RULED_OUT = /^[^\s`]*(?:`[^`\n]*`)? (?:is|are) (?:forbidden|prohibited|not|never|off)\b/i;
const MAX_MENTIONS = 200;
const MAX_LINE_LENGTH = 2000;

/** Each tool that the text after `start` orders, with the offset of its first such mention. */
export function orderedTools(text: string, start: number): Map<string, number> {
  const isImperative = (before: string): boolean =>
    ORDER.test(before) || (MEANS.test(before) && STARTS_AS_ORDER.test(before));
  return findOrders(text, start, TOOL_MENTION, isImperative);
}

/** The same for each command, as in "Then run `npm test`". */
export function orderedCommands(text: string, start: number): Map<string, number> {
  return findOrders(text, start, COMMAND_MENTION, (before) => RUN_ORDER.test(before));
}

type LeadTest = (before: string) => boolean;

function findOrders(
  text: string,
  start: number,
  mention: RegExp,
  isImperative: LeadTest,
): Map<string, number> {
  const orders = new Map<string, number>();
  const prompt = text.slice(start);
  let mentions = 0;
  for (const { 1: item = '', index } of prompt.matchAll(mention)) {
    if (++mentions > MAX_MENTIONS) break;
    if (!orders.has(item) && isOrder(prompt, index, isImperative)) orders.set(item, start + index);
  }
  return orders;
}

function isOrder(prompt: string, index: number, isImperative: LeadTest): boolean {
  const lineStart = prompt.lastIndexOf('\n', index) + 1;
  if (index - lineStart > MAX_LINE_LENGTH) return false;
  const sentences = prompt.slice(lineStart, index).split(/[.!?]\s+(?=[A-Z])/);
  const before = sentences.at(-1) ?? '';
  if (!isImperative(before) || DOUBT.test(before)) return false;
  const after = /^.*?(?:[.!?]\s|$)/m.exec(prompt.slice(index, index + MAX_LINE_LENGTH))?.[0] ?? '';
  if (/\b(?:if|unless|otherwise|available|tool or)\b/i.test(after)) return false;

  const above = prompt.slice(0, lineStart);
  return !endsInCodeBlock(above) && !endsInExample(above);
}

/** Whether the text at `offset` is shown as an example, or as something not to do. */
export function isInExample(text: string, offset: number): boolean {
  const lineStart = text.lastIndexOf('\n', offset) + 1;
  return (
    EXAMPLE_LEAD.test(text.slice(lineStart, offset)) || endsInExample(text.slice(0, lineStart))
  );
}

/** Whether the sentence at `offset`, or the heading above it, speaks against what stands there. */
export function isForbidden(text: string, offset: number): boolean {
  const lineStart = text.lastIndexOf('\n', offset) + 1;
  const before =
    text
      .slice(lineStart, offset)
      .split(/[.!?;]\**\s+/)
      .at(-1) ?? '';
  const isRuledOut = RULED_OUT.test(text.slice(offset, offset + MAX_LINE_LENGTH));
  return (
    isRuledOut || NEGATION.test(before) || NEGATION.test(lastHeading(text.slice(0, lineStart)))
  );
}

export function endsInCodeBlock(text: string): boolean {
  return (text.match(/^[ \t]*(?:```|~~~)/gm) ?? []).length % 2 === 1;
}

function endsInExample(text: string): boolean {
  if (text.lastIndexOf('<example') > text.lastIndexOf('</example')) return true;
  return DOUBTFUL_HEADING.test(lastHeading(text));
}

/** A line that ends in a colon counts, since a list under "Never:" forbids each of its items. */
function lastHeading(text: string): string {
  return text.match(/^(?:#.*|.*:\**|\*\*.*\*\*)[ \t\r]*$/gm)?.at(-1) ?? '';
}
