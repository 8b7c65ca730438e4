import fs from 'fs-extra';
import { packagePath } from '../shared/paths.ts';
import { HOOK_SCRIPT, POWERSHELL_HOOK_SCRIPT } from './files.ts';
import { guardFiles } from './guard-program.ts';
import { startCheckFiles, startCheckSkill } from './start-check.ts';
import type { TargetKind } from './target.ts';

/** Which of the shared files a target's agents need. */
export interface Needs {
  /** The hook scripts: for any agent with a policy or a script. */
  hook: boolean;
  /** The guard program: for any agent with a policy. */
  guard: boolean;
  startCheck: boolean;
}

const EVERYTHING: Needs = { hook: true, guard: true, startCheck: true };
const templates = new Map<string, string>();

/** This release's files that all agents of a target share, by path from its folder. */
export function sharedFiles(target: TargetKind, needs: Needs = EVERYTHING): Record<string, string> {
  const files: Record<string, string> = {};
  if (needs.guard) Object.assign(files, guardFiles());
  if (needs.hook) {
    files[HOOK_SCRIPT] = template('hook.sh');
    files[POWERSHELL_HOOK_SCRIPT] = template('hook.ps1');
  }
  if (needs.startCheck) {
    const { skill, script } = startCheckFiles(target);
    files[script] = template('check.cjs');
    files[skill] = template('SKILL.md')
      .replace('{skill}', startCheckSkill(target))
      .replaceAll('{target}', target);
  }
  return files;
}

function template(name: string): string {
  const text =
    templates.get(name) ?? fs.readFileSync(packagePath('templates/wiring', name), 'utf8');
  templates.set(name, text);
  return text;
}
