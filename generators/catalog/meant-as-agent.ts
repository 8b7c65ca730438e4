import { intendedField } from '../claude/spelling.ts';

// Skills and slash commands have the same frontmatter as agents.
const SKILL_OR_COMMAND = /(^|\/)(SKILL\.md$|(skills|commands)\/)/;
const CLAUDE_EXTRAS = /(^|\/)(output-styles\/|\.claude\/(rules|plans|agent-memory[\w-]*)\/)/;
// Another tool's agent states its limits in fields that Claude Code ignores.
const OTHER_TOOLS = /(^|\/)\.(?!claude\/|agents\/)[^/]+\//;

const AGENTS_FOLDER = /(^|\/)\.?(sub-?)?agents\//i;
const LOADED_FOLDER = /(^|\/)(\.claude|plugins\/[^/]+)\/agents\//;
const PAGES_FOLDER = /(^|\/)(docs?|documentation|website|site|wiki|blog|_?posts|content)\//i;
const PAGE_FILE = /(^|\/)(README|_?index|CLAUDE|AGENTS|CHANGELOG|CONTRIBUTING|LICENSE)\b[^/-]*$/i;
const PAGE_KEY = /^(title|layout|slug|permalink|date|nav_order|sidebar\w*|argument-hint)$/;
const AGENT_KEYS = ['tools', 'disallowedTools', 'model', 'permissionMode', 'maxTurns', 'hooks'];
const AGENT_WORDING = /^[#*\s]*(You are|You're|Your (role|job))\b|\bUse (this agent|proactively)/im;

/** Whether a file at this path could be an agent, so that it is worth reading. */
export function mayBeAgent(path: string): boolean {
  const isOtherKind = [SKILL_OR_COMMAND, CLAUDE_EXTRAS, OTHER_TOOLS].some((kind) =>
    kind.test(path),
  );
  return path.endsWith('.md') && !isOtherKind;
}

/** `docs/agents/` holds pages about agents, while `agents/docs/` holds agents. */
export function isInAgentsFolder(path: string): boolean {
  if (LOADED_FOLDER.test(path)) return true;
  const folder = AGENTS_FOLDER.exec(path);
  return folder !== null && !PAGES_FOLDER.test(`${path.slice(0, folder.index)}/`);
}

/**
 * Tells agents from the other Markdown of a repo. A page often has a description too, and installed
 * as an agent it would get every tool. The file need not load: a faulty agent is reported.
 */
export function isMeantAsAgent(path: string, text: string, hasAgentsFolder: boolean): boolean {
  const keys = frontmatterKeys(text);
  const isNamed = keys.includes('name');
  const hasAgentKey = AGENT_KEYS.some((key) => keys.includes(key));
  const readsLikePage = PAGE_FILE.test(path) || keys.some((key) => PAGE_KEY.test(key));
  if (isInAgentsFolder(path)) return isNamed || !readsLikePage;

  const isAmongPages = PAGES_FOLDER.test(path);
  if (readsLikePage) return isNamed && hasAgentKey && !isAmongPages;
  const isComplete = isNamed && keys.includes('description');
  if (isComplete && (hasAgentKey || AGENT_WORDING.test(text))) return true;
  if (isAmongPages) return false;
  return hasAgentKey || (isComplete && !hasAgentsFolder);
}

/** Read line by line, since the YAML may be faulty. A misspelt key counts as the field it means. */
function frontmatterKeys(text: string): string[] {
  const [, frontmatter = ''] = /^\s*---[ \t]*\n([\s\S]*?)(?:\n---|$)/.exec(text) ?? [];
  const keys = frontmatter.match(/^[\w-]+(?=[ \t]*:)/gm) ?? [];
  return keys.map((key) => intendedField(key) ?? key);
}
