/** These paths are relative to the target's folder. */
export const GUARD_FOLDER = 'hooks/subagent-guard';
export const GUARD_SCRIPT = `${GUARD_FOLDER}/guard.cjs`;

/** Every hook entry runs this script, or its twin under PowerShell. */
export const HOOK_SCRIPT = `${GUARD_FOLDER}/hook.sh`;
export const POWERSHELL_HOOK_SCRIPT = `${GUARD_FOLDER}/hook.ps1`;

export function policyFile(agent: string): string {
  return `hooks/${fileStem(agent)}.policy.json`;
}

/** For an agent with a script in place of a policy, this file says which script. */
export function pointerFile(agent: string): string {
  return `hooks/${fileStem(agent)}.hook`;
}

/** An agent's name as the hook script spells it in a file name, having read it from JSON. */
export function fileStem(agent: string): string {
  const escaped = JSON.stringify(agent).slice(1, -1);
  return escaped.replace(/\\.|[/*?<>|]/g, '_');
}

/** Agents with one key share a policy, since some file systems ignore letter case. */
export function policyKey(name: string): string {
  return fileStem(name).normalize().toLowerCase();
}
