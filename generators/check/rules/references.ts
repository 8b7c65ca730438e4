// Skills, MCP servers and tools that an agent names but will not get.

import { holds } from '../../agent/powers/powers.ts';
import { splitFrontmatter } from '../../claude/frontmatter.ts';
import { type Servers, serverPartOf } from '../../claude/mcp.ts';
import { enablesPlugins } from '../../claude/settings.ts';
import { BUNDLED_SKILLS } from '../../claude/skills.ts';
import {
  currentName,
  kindOf,
  serverNames,
  toolList,
  toolPrefixOf,
  toolsNamedIn,
} from '../../claude/tools.ts';
import { displayPath } from '../../shared/paths.ts';
import { closest, suggest } from '../../shared/terminal/suggest.ts';
import { distinctBy, isMap } from '../../shared/values.ts';
import type { LoadedAgent } from '../agent.ts';
import { orderedTools } from '../prose.ts';
import { about, defineRule, type Problem, quote } from '../rule.ts';
import { manifestAround, skillsAround } from '../surroundings.ts';

function settingValues({ settings }: LoadedAgent, key: string): unknown[] {
  return [settings.user, settings.shared, settings.local].map(({ values }) => values[key]);
}

export const missingSkill = defineRule({
  id: 'missing-skill',
  severity: 'warning',
  summary: 'A listed skill will not be loaded',
  *check(agent) {
    if (agent.agentFolder.scope === 'folder') return;
    for (const name of new Set(toolList(agent.fields.skills))) {
      const problem = skillProblem(agent, name);
      if (problem) yield { at: { key: 'skills', text: name }, ...problem };
    }
  },
});

function skillProblem(agent: LoadedAgent, name: string): Problem | undefined {
  const { plugin } = agent.agentFolder;
  const outcome = 'so the agent starts without it';
  const overrides = Object.assign({}, ...settingValues(agent, 'skillOverrides').filter(isMap));
  if (overrides[name] === 'off') {
    return {
      message: `"skillOverrides" in the settings turns ${quote(name)} off, ${outcome}.`,
      hint: 'Remove that setting, or the skill from this list.',
    };
  }
  const isOwnPlugins = plugin !== undefined && name.startsWith(`${plugin}:`);
  const shortName = isOwnPlugins ? name.slice(plugin.length + 1) : name;
  const skills = skillsAround(agent);
  const skill = skills.find(({ names }) => names.includes(shortName));
  if (skill?.isUserOnly) {
    return {
      message: `The skill ${quote(name)} has "disable-model-invocation: true", ${outcome}.`,
      hint: `Remove that line from ${displayPath(skill.file, agent.cwd)}. To hide a skill from the menu, use "user-invocable: false".`,
    };
  }
  // Installed plugins are not read, so a name with a colon may be one of theirs.
  if (skill || name.includes(':') || BUNDLED_SKILLS.includes(name)) return undefined;
  const known = skills.flatMap(({ names }) => names);
  const likely = closest(name, known);
  if (!likely && mayUseOtherPlugins(agent)) {
    return {
      severity: 'note',
      ...about(
        name,
        (skills) =>
          `The agent starts without ${skills}, unless an installed plugin has a skill of that name.`,
      ),
      hint: 'Write a plugin\'s skill as "plugin:skill", which says where it comes from.',
    };
  }
  const where = plugin ? '' : ' under .claude';
  const hint = `Add skills/<name>/SKILL.md${where}, or write another plugin's skill as "plugin:skill".`;
  return {
    message: `There is no skill ${quote(name)}, ${outcome}.`,
    hint: suggest(likely, hint),
    several: {
      item: name,
      replacement: likely,
      message: (skills) => `There are no skills ${skills}, so the agent starts without them.`,
      hint,
    },
  };
}

/** Claude Code also finds another plugin's skill by its bare name. */
function mayUseOtherPlugins(agent: LoadedAgent): boolean {
  return Boolean(manifestAround(agent).dependencies) || enablesPlugins(agent.settings);
}

export const missingMcpServer = defineRule({
  id: 'missing-mcp-server',
  severity: 'warning',
  summary: 'An MCP server that the agent names is not defined, or is turned off',
  *check(agent) {
    const { absentTools, tools, session } = agent.powers;
    const servers = absentTools.length > 0 ? session?.servers() : undefined;
    if (!servers) return;
    const listed = toolsNamedIn(agent.fields.tools);
    const outcome =
      absentTools.length === tools.length
        ? 'has no tools and does not launch'
        : 'starts without its tools';
    for (const tool of distinctBy(absentTools, serverPartOf)) {
      const named = serverNames(agent.fields).find((name) => toolPrefixOf(name) === tool);
      const key = named === undefined || listed.includes(tool) ? 'tools' : 'mcpServers';
      const problem = serverProblem(servers, named ?? serverPartOf(tool), outcome, key);
      yield { at: { key, text: key === 'tools' ? tool : named }, ...problem };
    }
  },
});

function serverProblem(
  { shared, running, disabled }: Servers,
  server: string,
  outcome: string,
  field: 'tools' | 'mcpServers',
): Problem {
  if (disabled.has(server)) {
    return {
      message: `"${disabled.get(server)}" in the settings turns ${quote(server)} off, so the agent ${outcome}.`,
      hint: `Change that setting, or remove the server from "${field}".`,
    };
  }
  const likely = shared.find((name) => name.endsWith(`:${server}`)) ?? closest(server, running);
  const message = `No MCP server ${quote(server)} is defined here, so the agent ${outcome}.`;
  if (likely) {
    const spelling = field === 'tools' ? toolPrefixOf(likely) : likely;
    return { message, hint: `Did you mean "${spelling}"? Letter case counts.` };
  }
  return {
    // Where the project defines no server, each user may have their own, which CI cannot see.
    severity: shared.length > 0 ? 'warning' : 'note',
    message,
    hint: 'Define it in .mcp.json, so that everyone who uses the agent has it.',
    several: {
      item: server,
      message: (servers) =>
        `The MCP servers ${servers} are not defined here, so the agent does not get their tools.`,
      hint: 'Define them in .mcp.json, so that everyone who uses the agent has them.',
    },
  };
}

export const promptNeedsTool = defineRule({
  id: 'prompt-needs-tool',
  severity: 'warning',
  summary: 'The prompt orders the use of a tool that the agent lacks',
  *check({ bytes, file, powers }) {
    if (powers.refused || !bytes.includes(' tool')) return;
    const text = bytes.toString();
    const promptStart = splitFrontmatter(text)?.end ?? 0;
    for (const [name, offset] of orderedTools(text, promptStart)) {
      const tool = currentName(name);
      const kind = kindOf(tool);
      if (kind === 'unknown' || kind === 'retired' || holds(powers, tool)) continue;
      // The settings' part in this has a finding of its own.
      if (powers.overrides.some((each) => each.contradictsFile && each.values.includes(tool)))
        continue;
      const isDenied = powers.denied.includes(tool);
      const remedy = isDenied ? 'Remove it from "disallowedTools"' : 'Add it to "tools"';
      yield {
        // The agent's `text` holds only the start of the prompt, so the whole is given here.
        elsewhere: { file, text },
        at: { offset },
        message: `The prompt tells the agent to use ${name}, which it does not get.`,
        several: {
          item: name,
          message: (tools) => `The prompt tells the agent to use ${tools}, which it does not get.`,
          hint: 'Change the prompt, or give the agent those of them that a subagent can have.',
        },
        hint:
          kind === 'usable'
            ? `${remedy}, or change the prompt.`
            : 'A subagent cannot have it. Change the prompt, and leave that step to the main thread.',
      };
    }
  },
});
