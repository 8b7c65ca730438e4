import { problemWith } from '../../catalog/answers.ts';
import { parseServer } from '../../catalog/mcp-servers.ts';
import { projectExtras } from '../../catalog/project-extras.ts';
import { toolList } from '../../claude/tools.ts';
import type { Choice, Reply } from '../../shared/terminal/prompt.ts';
import { fieldsOfDraft, isUsersOwn, withField, withOverrides } from '../draft.ts';
import { type AgentQuestion, textsOf } from './question.ts';

const MEMORY = 'memory';
const SKILL = 'skill ';
const SERVER = 'MCP server ';

/** Memory, the project's own skills and MCP servers, and a new server, in one checklist. */
export const extrasQuestion: AgentQuestion = {
  name: 'extras',
  label: 'Memory, skills and MCP servers',
  type: 'checkbox',
  isSettled: ({ overrides: { fields = {}, servers } }) =>
    servers !== undefined ||
    ['memory', 'skills', 'mcpServers'].some((key) => fields[key] !== undefined),
  isEssential: isUsersOwn,

  async prompt(draft, options) {
    const fields = await fieldsOfDraft(draft, options);
    const { skills, mcpServers } = await projectExtras(options.context.cwd);
    const ownSkills = toolList(fields.skills);
    const choice = (value: string, note?: string): Choice => ({ value, label: value, note });

    const choices = [choice(MEMORY, 'keeps notes from one task to the next')];
    for (const name of new Set([...skills.map((skill) => skill.name), ...ownSkills])) {
      choices.push(choice(SKILL + name, skills.find((skill) => skill.name === name)?.description));
    }
    const { servers = [] } = draft.overrides;
    for (const name of new Set([...mcpServers, ...servers])) {
      choices.push(choice(SERVER + name, 'all of its tools, unguarded'));
    }

    const ticked = ownSkills.map((name) => SKILL + name);
    for (const name of servers) ticked.push(SERVER + name);
    if (fields.memory !== undefined) ticked.unshift(MEMORY);
    return {
      message: 'Should it have any of these?',
      choices,
      default: ticked,
      other: {
        label: `${mcpServers.length > 0 ? 'another' : 'an'} MCP server, which I will type`,
        message: 'Which? Type name=command or name=URL, as in docs=npx -y docs-mcp@1.2.0',
      },
      problem: (reply) => problemWith(() => serversIn(reply).map(parseServer)),
    };
  },

  async apply(draft, reply, options) {
    const fields = await fieldsOfDraft(draft, options);
    const picked = textsOf(reply);
    const namesAfter = (prefix: string): string[] =>
      picked.filter((value) => value.startsWith(prefix)).map((value) => value.slice(prefix.length));
    // A field that only the user had set is given back. One of the template's has to be dropped.
    const removal = (key: string) =>
      draft.template.frontmatter[key] === undefined ? undefined : null;

    let changed = withOverrides(draft, { servers: serversIn(reply) });
    const skills = namesAfter(SKILL);
    if (String(skills.toSorted()) !== String(toolList(fields.skills).toSorted())) {
      changed = withField(changed, 'skills', skills.length > 0 ? skills : removal('skills'));
    }
    const wantsMemory = picked.includes(MEMORY);
    if (wantsMemory !== (fields.memory !== undefined)) {
      const scope = options.target.kind === 'user' ? 'user' : 'project';
      changed = withField(changed, 'memory', wantsMemory ? scope : removal('memory'));
    }
    return changed;
  },
};

/** The MCP servers that are ticked, and the one that was typed. */
function serversIn(reply: Reply): string[] {
  const servers = textsOf(reply).filter((value) => value !== MEMORY && !value.startsWith(SKILL));
  return servers.map((value) => value.replace(SERVER, '').trim());
}
