import { policyIn } from '../catalog/render/policy.ts';
import { entryKey, type Policy, policyText } from '../guard/index.ts';
import { type Merged, mergeLines, type Side, type Versions } from './merge.ts';

/** Keeps what the user added to or took from the policy, and applies what the template did. */
export function mergePolicy(versions: Versions, prefer?: Side): Merged {
  const base = policyIn(versions.base);
  const local = policyIn(versions.local);
  const template = policyIn(versions.template);
  const isOneSided = versions.base === versions.local || versions.base === versions.template;
  if (isOneSided || !base || !local || !template) return mergeLines(versions, 'the policy', prefer);

  const merged: Policy = {
    version: template.version,
    shell: template.shell === base.shell ? local.shell : template.shell,
    run: mergeList(base.run, local.run, template.run, entryKey),
    deny: mergeList(base.deny, local.deny, template.deny, entryKey),
    edit: mergeList(base.edit, local.edit, template.edit, String),
    denyPaths: mergeList(base.denyPaths, local.denyPaths, template.denyPaths, String),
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

function mergeList<Entry>(
  base: Entry[],
  local: Entry[],
  template: Entry[],
  keyOf: (entry: Entry) => string,
): Entry[] {
  const has = (list: Entry[], entry: Entry): boolean => list.map(keyOf).includes(keyOf(entry));
  const kept = local.filter((entry) => has(template, entry) || !has(base, entry));
  const added = template.filter((entry) => !has(base, entry) && !has(kept, entry));
  return [...kept, ...added];
}
