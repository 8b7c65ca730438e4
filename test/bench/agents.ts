import { project } from '../support/project.ts';

const TOOLS = [
  'tools: Read, Grep, Glob',
  'tools: Read, Write, Edit, Bash',
  'tools:\n  - Read\n  - WebFetch',
  'tools: [Read, Grep]',
];
const PROMPT =
  'Read the module, follow its callers, and report what you find with file and line.\n'.repeat(60);

/** Every linter has to name this file, which shows that it read the folder. */
export const PLANTED = 'planted-fault';

/** A project with this many agents of 5 kB, in the usual ways of writing a frontmatter. One does not load. */
export function projectOfAgents(amount) {
  const agents = Array.from({ length: amount - 1 }, (_, index) => {
    const text = `Checks module ${index} for faults. Use after it changes.`;
    const description = [text, `"${text}"`, `>-\n  ${text}`][index % 3];
    const frontmatter = `name: agent-${index}\ndescription: ${description}\n${TOOLS[index % 4]}\nmodel: sonnet`;
    return [`.claude/agents/agent-${index}.md`, `---\n${frontmatter}\n---\n\n${PROMPT}`];
  });
  return project({
    ...Object.fromEntries(agents),
    [`.claude/agents/${PLANTED}.md`]: `---\nname: ${PLANTED}\ntools: Read\n---\n\n${PROMPT}`,
  });
}
