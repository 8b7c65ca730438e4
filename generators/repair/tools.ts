import { intendedTool } from '../claude/spelling.ts';
import { kindOf, RETIRED_TOOLS, toolList } from '../claude/tools.ts';
import { type Entry, fieldsOf, keyOf } from './lines.ts';

/** A comment, or a name with any parentheses after it. */
const TOKEN = /\s#.*|[^\s,[\]"'(]+(?:\([^)]*\))?/g;
const GONE = '\0';
const GONE_ITEM = `(?:"${GONE}"|'${GONE}'|${GONE})`;

export function mendToolNames(entries: Entry[]): Entry[] {
  return entries.map((entry) => {
    const key = keyOf(entry);
    return key === 'tools' || key === 'disallowedTools' ? mended(entry, key) : entry;
  });
}

function mended(entry: Entry, key: string): Entry {
  const names = toolList(fieldsOf(entry)?.[key]);
  const kept = new Set(names);
  const outcomes = names.map((name) => {
    const successor = successorOf(name, key);
    if (successor === name) return name;
    return kept.has(successor) ? GONE : kept.add(successor) && successor;
  });
  const wanted = outcomes.filter((name) => name !== GONE);
  if (wanted.length === 0 || wanted.join() === names.join()) return entry;
  let next = 0;
  const edited = entry.flatMap((line, index) => {
    if (line.trimStart().startsWith('#')) return [line];
    const lead = index === 0 ? key.length + 1 : 0;
    const marked = line
      .slice(lead)
      .replace(TOKEN, (token) => (token === names[next] ? (outcomes[next++] as string) : token));
    return withoutGone(line.slice(0, lead) + marked);
  });
  // The edit works on text, so it counts only if YAML reads the result as intended.
  return toolList(fieldsOf(edited)?.[key]).join() === wanted.join() ? edited : entry;
}

/** A name with parentheses stays as it is: `bash(git log)` grants nothing, and `Bash(git log)` every command. */
function successorOf(name: string, key: string): string {
  const isRetired = [...RETIRED_TOOLS.keys()].some(
    (tool) => tool.toLowerCase() === name.toLowerCase(),
  );
  if (isRetired && key === 'disallowedTools') return name;
  const tool = intendedTool(name);
  return tool && kindOf(tool) !== 'unknown' ? tool : isRetired ? GONE : name;
}

function withoutGone(line: string): string[] {
  if (!line.includes(GONE)) return [line];
  const alone = new RegExp(`^(\\s*)(?:- +)?${GONE_ITEM},?\\s*(#.*)?$`).exec(line);
  if (alone) return alone[2] ? [`${alone[1]}${alone[2]}`] : [];
  const beforeAnother = new RegExp(`${GONE_ITEM}(?:, *| +)(?=[^\\s#\\]])`, 'g');
  return [line.replace(beforeAnother, '').replace(new RegExp(`,? *${GONE_ITEM}`, 'g'), '')];
}
