import { policyIn } from '../../catalog/render/policy.ts';
import { entryKey, type Policy, policyText } from '../../guard/index.ts';
import type { Overrides } from '../../lock/lock.ts';
import { type Merged, mergeLines, mergeList, type Side, type Versions } from './lines.ts';

/**
 * Keeps what the user added to or took from the policy, and applies what the template did.
 * An entry among the `typed` flags is added even if the user once took it out.
 */
export function mergePolicy(versions: Versions, prefer?: Side, typed: Overrides = {}): Merged {
  const base = policyIn(versions.base);
  const local = policyIn(versions.local);
  const template = policyIn(versions.template);
  const { allowCommands = [], denyCommands = [], allowPaths = [], denyPaths = [] } = typed;
  const forced = [
    ...[...allowCommands, ...denyCommands].map(entryKey),
    ...allowPaths,
    ...denyPaths,
  ];
  const isOneSided =
    versions.base === versions.local ||
    (versions.base === versions.template && forced.length === 0);
  if (isOneSided || !base || !local || !template) return mergeLines(versions, 'the policy', prefer);

  const list = <Entry>(
    pick: (policy: Policy) => Entry[],
    toKey: (entry: Entry) => string = String,
  ) => {
    const known = pick(base).filter(
      (entry) =>
        !forced.includes(toKey(entry)) || !pick(template).map(toKey).includes(toKey(entry)),
    );
    return mergeList({ base: known, local: pick(local), template: pick(template) }, toKey);
  };
  const merged: Policy = {
    version: template.version,
    shell: template.shell === base.shell ? local.shell : template.shell,
    run: list(({ run }) => run, entryKey),
    deny: list(({ deny }) => deny, entryKey),
    edit: list(({ edit }) => edit),
    denyPaths: list(({ denyPaths }) => denyPaths),
    memory: template.memory === base.memory ? local.memory : template.memory,
  };
  // Where the template gives up a list, keeping the user's additions would undo that in silence.
  const keepsDroppedList = (key: 'run' | 'edit'): boolean =>
    base[key].length > 0 && template[key].length === 0 && merged[key].length > 0;
  const losesLocalMemory = local.memory !== base.memory && local.memory !== merged.memory;
  if (keepsDroppedList('run') || keepsDroppedList('edit') || losesLocalMemory) {
    const whole = { base: '', local: policyText(local), template: versions.template };
    return mergeLines(whole, 'the policy', prefer);
  }

  const text = policyText(merged);
  const isCurrentFormat = JSON.parse(versions.local).version === merged.version;
  const keepsLayout = isCurrentFormat && text === policyText(local);
  return { text: keepsLayout ? versions.local : text, conflicts: [] };
}
