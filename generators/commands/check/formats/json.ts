import { listApprovals } from '../../../agent/powers/permissions.ts';
import { findingsJson } from '../../../check/finding.ts';
import type { AgentSummary } from '../../../check/inspect.ts';
import { storedPolicy } from '../../../guard/index.ts';
import { displayPath } from '../../../shared/paths.ts';
import type { CheckReport } from '../report.ts';

export function jsonReport(report: CheckReport): object {
  const { cwd, notices } = report;
  return {
    claudeVersion: report.claudeVersion,
    agents: report.agents.map((agent) => agentJson(agent, cwd)),
    findings: findingsJson(report.findings, cwd),
    notices: notices.length > 0 ? notices : undefined,
    changes: report.base?.changes.map((change) => ({
      ...change,
      file: displayPath(change.file, cwd),
    })),
    files: report.repairs?.json,
    probe: report.probe?.json,
  };
}

function agentJson(agent: AgentSummary, cwd: string): object {
  const { name, scope, active, description, model, tools, allTools, guard, powers } = agent;
  const file = displayPath(agent.file, cwd);
  const policy = agent.protection?.policy;
  return {
    file,
    name,
    scope,
    active,
    description,
    model,
    tools,
    allTools,
    guard,
    policy: policy && storedPolicy(policy),
    mainThread: powers.isMainThread,
    inheritedServers: powers.inheritedServers,
    observer: powers.observer?.name,
    overrides: powers.overrides.map(({ subject, values, cause }) => {
      const from = cause.file ? displayPath(cause.file.file, cwd) : null;
      return { subject, values, setting: cause.name, value: cause.value, file: from };
    }),
    approvals: listApprovals(powers),
  };
}
