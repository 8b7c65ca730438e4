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
  const { name, scope, active, description, model, tools, allTools, guard } = agent;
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
  };
}
