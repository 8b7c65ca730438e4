import { TOOL_FIELDS } from '../../claude/fields.ts';
import { intendedTool } from '../../claude/spelling.ts';
import { kindOf, RETIRED_TOOLS, toolList } from '../../claude/tools.ts';
import { type FieldLines, keyOf, parsedFields, type StepFilter } from './lines.ts';

/** A comment, or a name with any parentheses after it. */
const TOKEN = /\s#.*|[^\s,[\]"'(]+(?:\([^)]*\))?/g;
/** Stands in for a name that is to go, until its quotes and commas have gone with it. */
const REMOVED = '\0';
const REMOVED_ITEM = `(?:"${REMOVED}"|'${REMOVED}'|${REMOVED})`;
const REMOVED_LINE = new RegExp(`^(\\s*)(?:- +)?${REMOVED_ITEM},?\\s*(#.*)?$`);
const REMOVED_BEFORE_ANOTHER = new RegExp(`${REMOVED_ITEM}(?:, *| +)(?=[^\\s#\\]])`, 'g');
const REMOVED_AT_END = new RegExp(`,? *${REMOVED_ITEM}`, 'g');
const RETIRED_NAMES = [...RETIRED_TOOLS.keys()].map((tool) => tool.toLowerCase());

export function repairToolNames(
  entries: FieldLines[],
  takes: StepFilter,
  removesUnrepaired: boolean = false,
): FieldLines[] {
  return entries.map((entry) => {
    const key = keyOf(entry);
    if (!key || !TOOL_FIELDS.includes(key)) return entry;
    const names = toolList(parsedFields(entry)?.[key]);
    const present = new Set(names);
    const replacements = names.map((name) => {
      const successor = findSuccessor(name, key);
      if (successor === name) return name;
      if (successor === REMOVED || present.has(successor)) return REMOVED;
      if (!takes(`${key}:${successor}`)) return removesUnrepaired ? REMOVED : name;
      present.add(successor);
      return successor;
    });
    return replaceNames(entry, key, names, replacements);
  });
}

/** A name with parentheses stays: `bash(git log)` grants nothing, `Bash(git log)` every command. */
function findSuccessor(name: string, key: string): string {
  const isRetired = RETIRED_NAMES.includes(name.toLowerCase());
  if (isRetired && key === 'disallowedTools') return name;
  const tool = intendedTool(name);
  if (tool && kindOf(tool) !== 'unknown') return tool;
  return isRetired ? REMOVED : name;
}

function replaceNames(
  entry: FieldLines,
  key: string,
  names: string[],
  replacements: string[],
): FieldLines {
  const wanted = replacements.filter((name) => name !== REMOVED);
  if (wanted.length === 0 || wanted.join() === names.join()) return entry;
  let next = 0;
  const replace = (token: string): string =>
    token === names[next] ? (replacements[next++] ?? token) : token;
  const edited = entry.flatMap((line, index) => {
    if (line.trimStart().startsWith('#')) return [line];
    const valueStart = index === 0 ? key.length + 1 : 0;
    return withoutRemoved(
      line.slice(0, valueStart) + line.slice(valueStart).replace(TOKEN, replace),
    );
  });
  // The edit works on text, so it counts only if YAML reads the result as intended.
  return toolList(parsedFields(edited)?.[key]).join() === wanted.join() ? edited : entry;
}

function withoutRemoved(line: string): string[] {
  if (!line.includes(REMOVED)) return [line];
  const [whole, indent, comment] = REMOVED_LINE.exec(line) ?? [];
  if (whole) return comment ? [`${indent}${comment}`] : [];
  return [line.replace(REMOVED_BEFORE_ANOTHER, '').replace(REMOVED_AT_END, '')];
}
