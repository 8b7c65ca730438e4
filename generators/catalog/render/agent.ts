import { setFields } from '../../agent/edit/fields.ts';
import { agentText } from '../../agent/frontmatter.ts';
import { TOOL_FIELDS } from '../../claude/fields.ts';
import type { Fields } from '../../claude/frontmatter.ts';
import { toolList } from '../../claude/tools.ts';
import { AGENT_NAME, type AgentRecord, EXPLORE, type Overrides } from '../../lock/lock.ts';
import { UserError } from '../../shared/errors.ts';
import { normalized } from '../../shared/read.ts';
import { agentEntry } from '../../wiring/hook-entries.ts';
import { withoutStartCheck, withStartCheck } from '../../wiring/start-check.ts';
import type { TargetKind } from '../../wiring/target.ts';
import { answerVariables, splitLines } from '../answers.ts';
import { withServers } from '../mcp-servers.ts';
import { powersForPrompt } from '../powers-text.ts';
import { readPreloadedSkills } from '../skills.ts';
import type { Template } from '../template.ts';
import { type AgentRequest, fingerprint } from './fingerprint.ts';
import { resolveHook } from './hook.ts';
import { withHookEntry, withoutOwnHandlers } from './hook-entry.ts';
import { formatPrompt } from './markdown.ts';
import { editNotice, policyIn, withEditedPolicy } from './policy.ts';
import { type Renderer, rendererFor } from './renderer.ts';

const MAX_NAME_LENGTH = 64;

export type { AgentRequest };

/** A rendered agent, in the form that the lock keeps. */
export interface RenderedAgent {
  name: string;
  record: AgentRecord;
  /** Sentences that the user must be shown. */
  notices: string[];
}

export function nameProblem(name: string, template?: Template): string | undefined {
  if (name === EXPLORE && template?.frontmatter.name === EXPLORE) return undefined;
  if (name.length > MAX_NAME_LENGTH) return `A name has at most ${MAX_NAME_LENGTH} characters.`;
  if (/^(con|prn|aux|nul|(com|lpt)\d)$/.test(name)) {
    return `Windows cannot check out a file named "${name}".`;
  }
  if (AGENT_NAME.test(name)) return undefined;
  return `The name "${name}" is not lower-case letters, digits and hyphens, starting with a letter or digit.`;
}

export async function renderAgent(
  request: AgentRequest,
  target: TargetKind,
): Promise<RenderedAgent> {
  const { template, answers, overrides } = request;
  const render = await rendererFor(template);
  const variables = answerVariables(template.questions, answers);
  const name = renderName(request, render, variables);
  const ownFields = render.value(template.frontmatter, ['frontmatter'], { name, ...variables });
  const fields = withServers(
    tidied({ name, ...ownFields, ...overrides.fields }, template),
    overrides.servers,
  );
  const tools = toolList(fields.tools);
  const data = { name, description: fields.description, tools, ...variables };

  const resolved = resolveHook({
    name,
    fields,
    spec: render.value(template.hook, ['hook'], data),
    overrides,
    hookFiles: template.hookFiles,
    place: template.place(['hook']),
  });
  const policy = resolved?.policy && (policyIn(request.editedPolicy) ?? resolved.policy);
  const complete: Fields = { ...fields, name };
  if (resolved || overrides.hook) {
    // A template that is an installed agent's own file is wired already.
    complete.hooks = withoutOwnHandlers(fields.hooks);
    complete.skills = withoutStartCheck(fields.skills);
  }
  if (resolved) {
    complete.hooks = withHookEntry(complete.hooks, agentEntry(target, name));
    if (overrides.startCheck !== false) complete.skills = withStartCheck(complete.skills, target);
  }

  const promptData = {
    policy,
    powers: powersForPrompt(policy, tools),
    mcpServers: fields.mcpServers ?? [],
    ...data,
  };
  refuseBadDescription(fields.description);
  const text = withInstructions(renderText(request, complete, render, promptData), overrides);
  const record: AgentRecord = {
    template: template.id,
    source: template.source.label,
    commit: template.source.commit,
    answers,
    text,
  };
  const skills = await readPreloadedSkills(template.source, fields.skills);
  const files = { ...template.plain?.scripts, ...resolved?.files, ...skills };
  if (Object.keys(files).length > 0) record.files = files;
  const kept = { ...overrides };
  if (kept.startCheck) delete kept.startCheck;
  if (Object.values(kept).some((value) => value !== undefined)) record.overrides = kept;
  if (resolved) record.hook = resolved.hook;
  const notice = editNotice(name, fields, policy);
  const edited = withEditedPolicy(record, request.editedPolicy);
  edited.fingerprint = await fingerprint(request, target, edited);
  return { name, record: edited, notices: notice ? [notice] : [] };
}

function renderName({ template, overrides }: AgentRequest, render: Renderer, data: object): string {
  const own = template.frontmatter.name ?? template.id;
  const name = String(overrides.fields?.name ?? render.value(own, ['frontmatter', 'name'], data));
  const problem = nameProblem(name, template);
  if (problem) {
    throw new UserError(problem, 'Choose another with --name, as in --name api-reviewer.');
  }
  return name;
}

function renderText(request: AgentRequest, fields: Fields, render: Renderer, data: object): string {
  const { plain } = request.template;
  // A plain agent file keeps its author's layout and comments.
  if (plain) return setFields(plain.text, fields);
  return agentText(fields, renderPrompt(request, render, data));
}

function withInstructions(text: string, { instructions = [] }: Overrides): string {
  const items = instructions.flatMap(splitLines).map((line) => `- ${line}`);
  if (items.length === 0) return text;
  const section = ['## Further instructions', '', ...items].join('\n');
  return `${text.trimEnd()}\n\n${formatPrompt(section)}\n`;
}

/**
 * Drops fields that a flag emptied. In an entry, EJS can leave a field or a tool out by rendering
 * nothing.
 */
function tidied(fields: Fields, { plain }: Template): Fields {
  const kept: Fields = {};
  for (const [key, value] of Object.entries(fields)) {
    // Dropping a plain file's empty `tools` would give the agent every tool.
    if (value === null && !(plain && key === 'tools')) continue;
    const tidy = plain ? value : tidiedValue(key, value);
    if (tidy !== undefined) kept[key] = tidy;
  }
  return kept;
}

function tidiedValue(key: string, value: unknown): unknown {
  if (TOOL_FIELDS.includes(key) && (typeof value === 'string' || Array.isArray(value))) {
    const tools = [...new Set(toolList([value].flat().join(',')))];
    return tools.length > 0 ? tools.join(', ') : [];
  }
  if (value === '' && key !== 'description') return undefined;
  if (key === 'maxTurns' && /^\d+$/.test(String(value))) return Number(value);
  return value;
}

function renderPrompt(
  { template, overrides }: AgentRequest,
  render: Renderer,
  data: object,
): string {
  let prompt = overrides.prompt;
  if (prompt === undefined) {
    prompt = '';
    for (const file of template.prompts) {
      prompt = render.file(file, { inherited: prompt, ...data }).trim();
    }
  }
  return normalized(prompt)
    .replace(/^\s*\n/, '')
    .trimEnd();
}

function refuseBadDescription(description: unknown): void {
  if (typeof description !== 'string') return;
  if (description.trim() === '') {
    throw new UserError('The description is empty.', 'Say what the agent does and when to use it.');
  }
  if (/\p{Surrogate}|\0/u.test(description)) {
    throw new UserError(
      'The description holds a NUL or half a character, which cannot be saved.',
      'Type it again without that.',
    );
  }
  if (description.includes('\\n')) {
    const hint = 'Write a real line break, or use forward slashes in paths.';
    throw new UserError(
      'Claude Code would turn the backslash and "n" in the description into a line break.',
      hint,
    );
  }
}
