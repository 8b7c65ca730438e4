import { fieldsOf } from '../agent/frontmatter.ts';
import { notFoundNotices } from '../catalog/answers.ts';
import { type AgentRequest, type RenderedAgent, renderAgent } from '../catalog/render/agent.ts';
import { allowsAnyTool } from '../catalog/render/hook-kind.ts';
import { policyOf } from '../catalog/render/policy.ts';
import { SHELL_TOOLS } from '../claude/tools.ts';
import { type AgentChange, planReplacement } from '../install/agent-change.ts';
import type { PlannedChanges } from '../install/apply.ts';
import type { CreateFlags } from '../install/flags.ts';
import { newGrants, showGrants } from '../install/grants.ts';
import { planChanges } from '../install/plan-changes.ts';
import { skillFolders } from '../install/skills.ts';
import { readSnapshot } from '../install/snapshot.ts';
import type { Context } from '../shared/command.ts';
import { UsageError } from '../shared/errors.ts';
import { paragraphs } from '../shared/terminal/text.ts';
import type { Target } from '../wiring/target.ts';
import { buildRequest, type Draft, isCustom } from './draft.ts';

/**
 * Which of the generator's questions are asked. The wizard asks only the essential ones, since the
 * rest can be changed from its summary. The plop command has no summary, and asks them all.
 */
type Asking = 'none' | 'essential' | 'all';

/** What a run of the generator starts from. */
export interface CreateOptions {
  context: Context;
  flags: CreateFlags;
  target: Target;
  asking: Asking;
  drafts: Draft[];
}

export interface PlannedAgent extends RenderedAgent {
  request: AgentRequest;
  change: AgentChange;
}

/** The drafts of a run, rendered and planned. A change in the wizard gives a new one. */
export interface CreateState extends CreateOptions {
  agents: PlannedAgent[];
  /** What the sources would be granted, ready to print. */
  grants: string;
  planned: PlannedChanges;
}

/** Renders and plans the drafts, and refuses them if the result would be faulty. */
export async function planCreation(options: CreateOptions): Promise<CreateState> {
  const snapshot = readSnapshot(options.target);
  const agents: PlannedAgent[] = [];
  const notices: string[] = [];
  for (const draft of options.drafts) {
    const request = await buildRequest(draft, options);
    const rendered = await renderAgent(request, options.target.kind);
    if (agents.some(({ name }) => name === rendered.name)) {
      throw new UsageError(
        `Two of these agents would be named "${rendered.name}".`,
        'Create them one at a time, with --name.',
      );
    }
    const change = planReplacement(rendered, snapshot);
    const agent = { ...rendered, record: change.record ?? rendered.record, request, change };
    const own = skillFolders(rendered.record).filter(
      (folder) => !skillFolders(agent.record).includes(folder),
    );
    agent.notices.push(
      ...own.map((folder) => `It preloads your own ${folder}, and not that of its source.`),
    );
    agents.push(agent);
    notices.push(...noticesFor(agent, draft).map((notice) => `${agent.name}: ${notice}`));
  }
  const grants = paragraphs(
    agents.map((agent) => showGrants(agent, newGrants(agent.record, agent.change.earlier))),
  );
  const changes = agents.map(({ change }) => change);
  const planned = await planChanges(snapshot, changes, options.context);
  const warnings = [...notices, ...planned.warnings];
  return { ...options, agents, grants, planned: { ...planned, warnings } };
}

function noticesFor(agent: PlannedAgent, { template, overrides }: Draft): string[] {
  const notices = [...notFoundNotices(template.questions, agent.request.answers), ...agent.notices];
  const isUndecided = overrides.allowCommands === undefined && overrides.hook === undefined;
  const hasShell = allowsAnyTool(fieldsOf(agent.record.text), SHELL_TOOLS);
  const policy = policyOf(agent.record);
  const runsNothing = policy?.shell === 'read-only' && policy.run.length === 0;
  if (isCustom(template) && isUndecided && hasShell && runsNothing) {
    notices.push("Its shell can only read. To let it run more, add --allow-command 'npm test'.");
  }
  return notices;
}
