import { join } from 'node:path';
import { type Finding, toFinding } from '../../check/finding.ts';
import type { AgentSummary } from '../../check/inspect.ts';
import { toolHookUntrusted, toolSkipsHooks } from '../../check/rules/other-tools.ts';
import type { Context } from '../../shared/command.ts';
import { Disk } from '../../shared/disk.ts';
import { listed } from '../../shared/terminal/text.ts';
import type { Adapter } from '../../tools/adapter.ts';
import { ADAPTERS, findSign } from '../../tools/index.ts';
import { isGuarded } from '../../tools/limits.ts';
import { GUARD_SCRIPT } from '../../wiring/files.ts';
import { agentsFolder, rootOf, targetOf } from '../../wiring/target.ts';

/** Where the other coding tools of this project would run the checked agents without a guard. */
export async function checkOtherTools(
  checked: AgentSummary[],
  { cwd, env }: Context,
): Promise<Finding[]> {
  const target = targetOf('project', cwd, env);
  const agents = checked.filter(({ folder, active }) => active && folder === agentsFolder(target));
  if (target.kind !== 'project' || agents.length === 0) return [];
  const root = rootOf(target);
  const findings: Finding[] = [];
  for (const adapter of ADAPTERS) {
    const sign = findSign(new Disk(), root, adapter);
    if (sign === undefined) continue;
    findings.push(
      ...findSkippedHooks(adapter, sign, agents),
      ...(await findUntrustedHook(adapter, root, env)),
    );
  }
  return findings;
}

function findSkippedHooks(
  { title, skipsHooks }: Adapter,
  sign: string,
  agents: AgentSummary[],
): Finding[] {
  const guarded = agents.filter(({ powers }) => isGuarded(powers));
  const [first] = guarded;
  if (!skipsHooks || !first) return [];
  const names = listed(guarded.map(({ name }) => `${name}`));
  const violation = {
    rule: toolSkipsHooks,
    at: { key: 'hooks' },
    message: `This repo has ${sign}, and ${title} loads these agents too. It runs no hooks ${skipsHooks.where}, so there no guard holds ${names}.`,
    hint: skipsHooks.hint,
  };
  return [toFinding(violation, { file: first.file, text: new Disk().text(first.file) })];
}

async function findUntrustedHook(
  adapter: Adapter,
  root: string,
  env: NodeJS.ProcessEnv,
): Promise<Finding[]> {
  const { title, format, program } = adapter;
  if (!format?.hook || !program?.trust) return [];
  const file = join(root, format.folder, format.hook.file);
  const text = new Disk().text(file);
  if (!text?.includes(GUARD_SCRIPT)) return [];
  const { isHookTrusted } = await import('../../tools/run.ts');
  if ((await isHookTrusted(adapter, { cwd: root, env })) !== false) return [];
  const violation = {
    rule: toolHookUntrusted,
    elsewhere: { file, text },
    at: { text: GUARD_SCRIPT },
    message: `${title} skips this hook in silence, since it is not trusted or is turned off. The exported agents have no limits there.`,
    hint: program.trust.step,
  };
  return [toFinding(violation)];
}
