// Takes an agent out of its project. What cannot come along is named, or refused if it restricts.

import { editNotice } from '../../catalog/render/policy.ts';
import { FIELDS, IGNORED_IN_PLUGINS, isValid, TOOL_FIELDS } from '../../claude/fields.ts';
import { type Fields, splitFrontmatter } from '../../claude/frontmatter.ts';
import { hooksIn } from '../../claude/hooks.ts';
import { BUNDLED_SKILLS, type Skill } from '../../claude/skills.ts';
import { inlineServers, toolList } from '../../claude/tools.ts';
import { policyText } from '../../guard/index.ts';
import { refuseWidening, type SourceAgent } from '../../install/exportable.ts';
import { normalized } from '../../shared/read.ts';
import { listed } from '../../shared/terminal/text.ts';
import { cached } from '../../shared/values.ts';
import { pointerFile, policyFile } from '../../wiring/files.ts';
import { pointerText } from '../../wiring/hook-program.ts';
import { identifyCommand } from '../../wiring/identify.ts';
import { withoutStartCheck } from '../../wiring/start-check.ts';
import type { ExportKind } from '../../wiring/target.ts';
import type { PortableAgent } from './agent.ts';
import type { ExportSource } from './source.ts';
import { copyScripts, copySkill, type SkillCopy, skillFinder } from './source-files.ts';
import { tieNotices } from './ties.ts';

const PRIVATE = 'ignored by git, private or outside the project';

export function portableAgents(source: ExportSource, kind: ExportKind): Promise<PortableAgent[]> {
  refuseWidening(source.agents, kind === 'plugin' ? 'A plugin' : undefined);
  const findSkill = skillFinder(source);
  // Agents often share a skill, and each copy asks git about its files.
  const copies = new Map<Skill, Promise<SkillCopy | undefined>>();
  const agents = source.agents.map(async (agent) => {
    const text = normalized(source.disk.text(agent.file) ?? '');
    const portable: PortableAgent = {
      name: agent.name,
      fields: {},
      prompt: splitFrontmatter(text)?.body.trimEnd() ?? '',
      ownSkills: [],
      otherSkills: [],
      files: {},
      notices: [],
    };
    addFields(portable, agent.fields, kind);
    await addGuard(portable, agent, source);
    for (const name of new Set(toolList(withoutStartCheck(agent.fields.skills)))) {
      const skill = findSkill(name);
      const copy = skill && (await cached(copies, skill, () => copySkill(source, skill)));
      addSkill(portable, name, skill, copy);
    }
    portable.notices.push(...tieNotices(portable, agent, kind));
    return portable;
  });
  return Promise.all(agents);
}

function addFields(portable: PortableAgent, fields: Fields, kind: ExportKind): void {
  const { notices } = portable;
  for (const [key, value] of Object.entries(fields)) {
    if (key === 'skills') continue;
    if (key === 'hooks') {
      const others = hooksIn(value).filter(({ handler }) => !identifyCommand(handler.command));
      const events = [...new Set(others.map(({ event }) => event))];
      if (events.length > 0) notices.push(`Its own "hooks" on ${listed(events)} are left out.`);
    } else if (TOOL_FIELDS.includes(key)) {
      // Even a list that is empty or malformed takes tools away.
      portable.fields[key] = toolList(value);
    } else if (kind === 'plugin' && IGNORED_IN_PLUGINS.includes(key)) {
      notices.push(`${describeField(key, fields)} is left out, since a plugin cannot carry it.`);
    } else if (isValid(key, value)) {
      portable.fields[key] = value;
    } else {
      const what = FIELDS.has(key) ? 'its value' : 'the field';
      notices.push(`"${key}" is left out, since Claude Code ignores ${what}.`);
    }
  }
}

/** Of a server only the name is shown, since its settings may hold a secret. */
function describeField(key: string, fields: Fields): string {
  if (key === 'permissionMode') return `"${key}: ${fields[key]}"`;
  if (key !== 'mcpServers') return `"${key}"`;
  const servers = [...toolList(fields.mcpServers), ...inlineServers(fields)];
  return servers.length > 0 ? `"${key}" (${listed(servers)})` : `"${key}"`;
}

async function addGuard(
  portable: PortableAgent,
  agent: SourceAgent,
  source: ExportSource,
): Promise<void> {
  const { name, fields, protection } = agent;
  const wiring = protection?.wiring;
  if (!wiring?.program) return;
  const policy = protection?.policy;
  portable.guard = { policy, startCheck: wiring.startCheck };

  if (policy) {
    portable.files[policyFile(name)] = { text: policyText(policy) };
    const notice = editNotice(name, fields, policy);
    if (notice) portable.notices.push(notice);
  } else {
    const { interpreter, script } = wiring.program;
    const { files, leftOut } = await copyScripts(source, script);
    Object.assign(portable.files, files);
    if (leftOut.length > 0) {
      portable.notices.push(
        `Its script may need these files, which stay behind as ${PRIVATE}: ${listed(leftOut)}.`,
      );
    }
    portable.files[pointerFile(name)] = { text: pointerText(interpreter, script) };
  }
}

function addSkill(
  portable: PortableAgent,
  name: string,
  skill: Skill | undefined,
  copy: SkillCopy | undefined,
): void {
  const { notices } = portable;
  if (copy) {
    if (!portable.ownSkills.includes(copy.name)) portable.ownSkills.push(copy.name);
    Object.assign(portable.files, copy.files);
    if (copy.leftOut.length > 0) {
      notices.push(`These files of its skill stay behind as ${PRIVATE}: ${listed(copy.leftOut)}.`);
    }
  } else if (skill) {
    notices.push(`The skill "${name}" is left out, since git ignores it.`);
  } else if (BUNDLED_SKILLS.includes(name)) {
    portable.otherSkills.push(name);
  } else if (name.includes(':')) {
    portable.otherSkills.push(name);
    notices.push(`It gets the skill "${name}" only where that plugin is installed too.`);
  } else {
    notices.push(`The skill "${name}" is left out: the source has none to preload by that name.`);
  }
}
