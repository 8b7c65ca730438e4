// What the author of an agent file meant, where Claude Code reads something else.

import { posix } from 'node:path';
import type { Fields } from '../../claude/frontmatter.ts';
import { intendedTool, misspeltKey } from '../../claude/spelling.ts';
import {
  EDIT_TOOLS,
  hasSpecifier,
  holdsAny,
  kindOf,
  SHELL_TOOLS,
  toolList,
  toolOf,
} from '../../claude/tools.ts';
import { editGlobProblem, runEntryProblem } from '../../guard/index.ts';

/** What entries such as `Bash(git log:*)` and `Write(notes/**)` allow. */
export interface Rules {
  run: string[];
  edit: string[];
  /** Some entry limits an editing tool, even if no policy can say the same. */
  limitsEdits: boolean;
  /** The entries that no policy can express, each with the reason as a clause. */
  unusable: { entry: string; problem: string }[];
}

/** These are listed in order to read, but have options such as `--output` and `-exec`. */
const READER_THAT_CAN_WRITE =
  /^(git (log|diff|show|grep|blame|shortlog|rev-list)|find|fd|rg|sort|tree) (?!.*(--output|-exec|-delete))/;

const READING_JOB = /review|audit|analy[sz]|critic|research|explor|investigat|inspect|advis/i;
const EDITING_JOB =
  /\b(fix|writ|edit|implement|refactor|creat|updat|generat|build|appl|produc)(e|es|s|y|ies|ing|ying)?\b/i;
const CHANGING_NAME =
  /fix|debug|build|implement|develop|engineer|refactor|migrat|commit|releas|deploy|publish|install|upgrad|updat|format|setup|\bops\b|devops|manager|optimi[sz]er|resolver|creator/i;
/** A verb that opens a clause, since "suggests fixes" and "use after you deploy" change nothing. */
const CHANGING_VERB =
  /(?:^|[.,:] |\b(?:and|that|agent to|need to|proactively to|automatically) )(?:fix|appl[iy]|implement|refactor|commit|push|deploy|install|upgrade|migrate|rebase|bump|rename|delete)(?:e?s)? (?!(?:for|in|to|of|and|or|from)\b)\w/i;

/** A description without its examples. */
export function withoutExamples(description: unknown): string {
  return String(description).split(/<example>|\bExamples?:/)[0] ?? '';
}

/** Whether the name and description are those of an agent that reports, and changes nothing. */
export function hasReadingJob(name: string, description: string): boolean {
  // "Use after implementing a feature" says when to call it, and not what it does.
  const job = withoutExamples(description).replace(/\b(after|before|once)\b[^.;]*/gi, '');
  return READING_JOB.test(name) && !EDITING_JOB.test(job);
}

/** Whether it has a shell that no rule limits, and editing tools or a job that changes things. */
export function hasWorkingJob(fields: Fields): boolean {
  const entries = [...toolList(fields.tools), ...misspeltList(fields, 'tools')];
  const isLimited = entries.some((entry) => hasSpecifier(entry) && meantTool(entry) === 'Bash');
  if (isLimited || !holdsAny(fields, SHELL_TOOLS)) return false;
  const meant = meantTools(fields);
  // The editing tools that `memory` adds are for the memory alone.
  const listed = { ...fields, tools: meant.length > 0 ? meant : fields.tools, memory: undefined };
  const name = String(fields.name);
  if (holdsAny(listed, EDIT_TOOLS) || CHANGING_NAME.test(name)) return true;
  return !READING_JOB.test(name) && CHANGING_VERB.test(withoutExamples(fields.description));
}

/** The entries under such a key. */
export function misspeltList(fields: Fields, field: string): string[] {
  const key = misspeltKey(fields, field);
  return key === undefined ? [] : toolList(fields[key]);
}

/** The tools that a list under a misspelt `tools` key was meant to give. */
export function meantTools(fields: Fields): string[] {
  return misspeltList(fields, 'tools').map(meantTool);
}

/** Whether such a list has a made-up name for the editing tools, such as FileEditor. */
export function meantToEdit(fields: Fields): boolean {
  return meantTools(fields).some((tool) => kindOf(tool) === 'unknown' && /edit|writ/i.test(tool));
}

/** The tool that an entry stands for, whatever its letter case or age. */
export function meantTool(entry: string): string {
  const tool = toolOf(entry);
  return intendedTool(tool) ?? tool;
}

/**
 * `base` is the package whose agent has these entries. A policy's paths start at the repo's root.
 */
export function rulesIn(entries: string[], base: string = '.'): Rules {
  const rules: Rules = { run: [], edit: [], limitsEdits: false, unusable: [] };
  for (const entry of entries.filter(hasSpecifier)) {
    const tool = meantTool(entry);
    const isShell = SHELL_TOOLS.includes(tool);
    if (!isShell && !EDIT_TOOLS.includes(tool)) continue;
    rules.limitsEdits ||= !isShell;
    for (const pattern of patternsOf(entry)) {
      const value = isShell ? toRunEntry(pattern) : below(base, toGlob(pattern));
      const problem = isShell ? runEntryProblem(`Bash(${value})`) : editGlobProblem(value);
      if (problem) rules.unusable.push({ entry: `${tool}(${pattern})`, problem });
      else rules[isShell ? 'run' : 'edit'].push(value);
    }
  }
  return rules;
}

/** People also put several patterns into one pair of parentheses. */
function patternsOf(entry: string): string[] {
  const inside = entry.slice(entry.indexOf('(') + 1, -1);
  return inside.split(/(?<=\*),\s*/).map((pattern) => pattern.trim());
}

/** `git log:*`, `git log *` and `git log*` all take any arguments. */
function toRunEntry(pattern: string): string {
  const entry = pattern.replace(/(?::|\s+|(?<=\w))\*$/, ' *');
  // Every shell may run a reader with any arguments that only read, and its author meant no others.
  return READER_THAT_CAN_WRITE.test(entry) ? entry.replace(/ \*$/, '') : entry;
}

function below(base: string, glob: string): string {
  const isAbsolute = /^([/~]|[a-z]:)/i.test(glob);
  return base === '.' || isAbsolute || glob.startsWith('!') ? glob : posix.join(base, glob);
}

/** In a permission rule, `/a` starts from the project root and `*.md` holds in every folder. */
function toGlob(pattern: string): string {
  if (/^\*[^/]+$/.test(pattern) && pattern !== '**') return `**/${pattern}`;
  return pattern.replace(/^\.?\/(?!\/)/, '');
}
