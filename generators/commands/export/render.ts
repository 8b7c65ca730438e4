// From portable agents to the text of a target's files.

import fs from 'fs-extra';
import { agentText } from '../../agent/frontmatter.ts';
import { wrapProse } from '../../catalog/render/markdown.ts';
import { AGENTS_FOLDER } from '../../claude/folders.ts';
import type { Fields } from '../../claude/frontmatter.ts';
import { UserError } from '../../shared/errors.ts';
import { packagePath } from '../../shared/paths.ts';
import { firstSentence, jsonText } from '../../shared/values.ts';
import { fileStem } from '../../wiring/files.ts';
import { jsonAgentEntry } from '../../wiring/hook-entries.ts';
import { type SharedPart, sharedFiles } from '../../wiring/shared-files.ts';
import { canRunStartCheck, startCheckName } from '../../wiring/start-check.ts';
import type { ExportTarget } from '../../wiring/target.ts';
import type { ExportedFiles, PortableAgent } from './agent.ts';

export const README = 'README.md';

const NUMBER_FIELDS = ['maxTurns', 'autoCompactWindow', 'effort'];
const BOOLEAN_FIELDS = ['background', 'omitClaudeMd'];

/**
 * Every file that an export owns in the target's folder. An agent comes after all that it needs.
 */
export function exportedFiles(target: ExportTarget, agents: PortableAgent[]): ExportedFiles {
  // Even without a policy, the guard keeps an agent from losing its tool list as a teammate.
  const parts: SharedPart[] = ['guard'];
  if (agents.some((agent) => getsStartCheck(agent, target))) parts.push('startCheck');
  const files: ExportedFiles = {};
  const add = (path: string, file: ExportedFiles[string]): void => {
    if (path in files && files[path]?.text !== file.text) {
      const hint = 'Rename one of the agents or skills that it belongs to.';
      throw new UserError(`Nothing was written. Two different files would both be ${path}.`, hint);
    }
    files[path] = file;
  };
  for (const [path, text] of Object.entries(sharedFiles(target.kind, parts))) add(path, { text });
  for (const [path, file] of agents.flatMap((agent) => Object.entries(agent.files))) {
    add(path, file);
  }
  if (target.kind === 'json') return files;

  add('hooks/.gitattributes', {
    text: '*.sh text eol=lf\n/subagent-guard/** linguist-generated=true\n',
  });
  for (const agent of agents) add(agentPath(agent), { text: pluginAgentText(agent, target) });
  add(README, { text: readme(target, agents) });
  return files;
}

export function agentPath({ name }: PortableAgent): string {
  return `${AGENTS_FOLDER}/${fileStem(name)}.md`;
}

function getsStartCheck({ guard }: PortableAgent, target: ExportTarget): boolean {
  // A plugin is copied elsewhere when it is installed.
  return (
    guard?.startCheck === true && (target.kind === 'plugin' || canRunStartCheck(target.folder))
  );
}

function listSkills(agent: PortableAgent, target: ExportTarget): string[] | undefined {
  const skills = agent.ownSkills.map((skill) => `${target.plugin}:${skill}`);
  skills.push(...agent.otherSkills);
  if (getsStartCheck(agent, target)) skills.push(startCheckName(target));
  return skills.length > 0 ? skills : undefined;
}

/** The frontmatter is written anew: in a plugin, YAML that does not parse would give every tool. */
function pluginAgentText(agent: PortableAgent, target: ExportTarget): string {
  const fields: Fields = { ...agent.fields, skills: listSkills(agent, target) };
  return agentText(fields, agent.prompt);
}

/** `id` is `plugin@marketplace`. */
export function installCommands(id: string, folder: string): string[] {
  return [`claude plugin marketplace add ${folder}`, `claude plugin install ${id}`];
}

function readme({ plugin, marketplace }: ExportTarget, agents: PortableAgent[]): string {
  const lines = agents.map(({ name, fields }) => {
    const summary = firstSentence(String(fields.description));
    return `- \`${plugin}:${name}\`: ${summary}`;
  });
  const parts: Record<string, string> = {
    plugin,
    agents: wrapProse(lines.join('\n')),
    commands: installCommands(`${plugin}@${marketplace}`, './').join('\n'),
  };
  const template = fs.readFileSync(packagePath('templates/plugin/readme.txt'), 'utf8');
  return template.replace(/\{(\w+)\}/g, (_, key: string) => parts[key] ?? '');
}

/** The text for `claude --agents`. */
export function agentsJson(target: ExportTarget, agents: PortableAgent[]): string {
  const definitions = agents.map((agent) => [agent.name, definitionOf(agent, target)]);
  return jsonText(Object.fromEntries(definitions));
}

/** JSON takes only one spelling of what a frontmatter may spell in several. */
function definitionOf(agent: PortableAgent, target: ExportTarget): Fields {
  if (agent.prompt === '') {
    const message = `Nothing was written. ${agent.name} has no prompt, which --agents demands.`;
    throw new UserError(message, 'Write one below its frontmatter.');
  }
  const { name: _, ...definition } = agent.fields;
  definition.description = String(definition.description).replaceAll('\\n', '\n');
  if (typeof definition.effort === 'string') definition.effort = definition.effort.toLowerCase();
  if (definition.permissionMode === 'manual') definition.permissionMode = 'default';
  for (const [key, value] of Object.entries(definition)) {
    if (NUMBER_FIELDS.includes(key) && /^\d+$/.test(`${value}`)) definition[key] = Number(value);
    if (BOOLEAN_FIELDS.includes(key)) definition[key] = `${value}` === 'true';
    if (value === '') delete definition[key];
  }
  definition.skills = listSkills(agent, target);
  definition.prompt = agent.prompt;
  if (agent.guard) definition.hooks = { PreToolUse: [jsonAgentEntry(target.folder, agent.name)] };
  return definition;
}
