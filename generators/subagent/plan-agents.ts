import { fieldsOf } from '../agent/frontmatter.ts';
import { notFoundNotices } from '../catalog/answers.ts';
import { renderAgent } from '../catalog/render/agent.ts';
import { allowsAnyTool } from '../catalog/render/hook-kind.ts';
import { policyOf } from '../catalog/render/policy.ts';
import { SHELL_TOOLS } from '../claude/tools.ts';
import { replacementOf } from '../install/agent-change.ts';
import { newGrants, showGrants } from '../install/grants.ts';
import { overwrittenEdits } from '../install/guard.ts';
import { previewInstall } from '../install/plan.ts';
import { findingsFor, refuseErrors } from '../install/validate.ts';
import { readLock } from '../lock/lock.ts';
import { UsageError } from '../shared/errors.ts';
import { actionOf, type Plan } from '../shared/plan/plan.ts';
import { paragraphs } from '../shared/terminal/text.ts';
import { type Draft, isCustom, requestOf } from './draft.ts';
import type { CreateState, PlannedAgent } from './state.ts';

/** Turns the state's drafts into agents. */
export async function renderDrafts(state: CreateState): Promise<void> {
  const lock = readLock(state.target.folder);
  const agents: PlannedAgent[] = [];
  const notices: string[] = [];
  for (const draft of state.drafts) {
    const request = await requestOf(draft, state);
    const rendered = await renderAgent(request, state.target.kind);
    if (agents.some(({ name }) => name === rendered.name)) {
      throw new UsageError(
        `Two of these agents would be named "${rendered.name}".`,
        'Create them one at a time, with --name.',
      );
    }
    const change = replacementOf(rendered, lock.agents[rendered.name], state.target);
    const agent = { ...rendered, request, change };
    agents.push(agent);
    notices.push(...noticesFor(agent, draft).map((notice) => `${agent.name}: ${notice}`));
  }
  state.agents = agents;
  state.notices = notices;
  state.grants = paragraphs(
    agents.map((agent) => showGrants(agent, newGrants(agent.record, lock.agents[agent.name]))),
  );
}

function noticesFor(agent: PlannedAgent, { template, overrides }: Draft): string[] {
  const notices = [...notFoundNotices(template.questions, agent.request.answers), ...agent.notices];
  const isUndecided = overrides.allowCommands === undefined && overrides.hook === undefined;
  const hasShell = allowsAnyTool(fieldsOf(agent.record.text), SHELL_TOOLS);
  if (isCustom(template) && isUndecided && hasShell && policyOf(agent.record)?.run.length === 0) {
    notices.push("Its shell can only read. To let it run more, add --allow-command 'npm test'.");
  }
  return notices;
}

/** Plans the files of the state's agents, and refuses them if the result would be faulty. */
export async function planAgents(state: CreateState): Promise<void> {
  const changes = state.agents.map(({ change }) => change);
  state.plan = await previewInstall(state.target, changes);
  state.findings = findingsFor(state.plan, state.context);
  refuseErrors(state.findings, state.context.cwd);
}

/** The files in which something that exists would be lost. */
export function replacedFiles({ target, agents }: CreateState): Plan {
  const ownFiles = agents.flatMap(({ change }) => [...change.files, change.agent]);
  const replaced = ownFiles.filter((file) => actionOf(file) === 'change');
  return [...replaced, ...overwrittenEdits(target, readLock(target.folder), agents)];
}
