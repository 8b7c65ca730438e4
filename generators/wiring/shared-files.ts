import { readdirSync, readFileSync } from 'node:fs';
import { splitFrontmatter } from '../claude/frontmatter.ts';
import { readYaml } from '../claude/yaml.ts';
import { digest } from '../shared/digest.ts';
import { asGuestFile } from '../shared/guest-file.ts';
import { packagePath } from '../shared/paths.ts';
import { normalized } from '../shared/read.ts';
import { GUARD_FOLDER, HOOK_SCRIPT, POWERSHELL_HOOK_SCRIPT } from './files.ts';
import {
  startCheckCommand,
  startCheckFiles,
  startCheckFolder,
  startCheckSkill,
} from './start-check.ts';
import type { TargetKind } from './target.ts';

/**
 * What the agents of a target share: the guard program for those with a policy, the hook scripts
 * for those with a policy or a script, and the skill for those with the start check.
 */
export type SharedPart = 'guard' | 'hook' | 'startCheck';
export const SHARED_PARTS: SharedPart[] = ['guard', 'hook', 'startCheck'];

type Files = Record<string, string>;

const CHECK_INTRODUCTION = 'Written by create-subagent (MIT licence), and replaced on update.';
const texts = new Map<string, string>();

/** This release's files of these parts, by path from the target's folder. */
export function sharedFiles(target: TargetKind, parts: SharedPart[] = SHARED_PARTS): Files {
  const filesOf = { guard: guardFiles, hook: hookFiles, startCheck: skillFiles };
  return Object.assign({}, ...parts.map((part) => filesOf[part](target)));
}

/** The part that a shared file belongs to, in this release or an earlier one. */
export function partOf(file: string, target: TargetKind): SharedPart {
  if (file === HOOK_SCRIPT || file === POWERSHELL_HOOK_SCRIPT) return 'hook';
  return file.startsWith(`${startCheckFolder(target)}/`) ? 'startCheck' : 'guard';
}

/**
 * Tells versions of a shared file apart. Formatters cannot be kept off the skill, so its layout
 * does not count.
 */
export function sharedDigest(file: string, text: string): string {
  const skill = file.endsWith('.md') && splitFrontmatter(normalized(text));
  if (!skill) return digest(normalized(text));
  const body = skill.body.replace(/^<!--.*-->$/gm, '').trim();
  return digest(JSON.stringify([readYaml(skill.frontmatter), body]));
}

function guardFiles(): Files {
  const files: Files = {};
  for (const name of readdirSync(packagePath('dist/guard')).sort()) {
    files[`${GUARD_FOLDER}/${name}`] = packagedText(`dist/guard/${name}`);
  }
  return files;
}

function hookFiles(): Files {
  return {
    [HOOK_SCRIPT]: packagedText('templates/wiring/hook.sh'),
    [POWERSHELL_HOOK_SCRIPT]: packagedText('templates/wiring/hook.ps1'),
  };
}

function skillFiles(target: TargetKind): Files {
  const { skill, script } = startCheckFiles(target);
  const command = startCheckCommand(target, `\${CLAUDE_SKILL_DIR}`, `\${CLAUDE_PROJECT_DIR}`);
  return {
    [script]: asGuestFile(CHECK_INTRODUCTION, packagedText('templates/wiring/check.cjs')),
    [skill]: packagedText('templates/wiring/skill.txt')
      .replace('{skill}', startCheckSkill(target))
      .replaceAll('{command}', () => command),
  };
}

function packagedText(file: string): string {
  const text = texts.get(file) ?? readFileSync(packagePath(file), 'utf8');
  texts.set(file, text);
  return text;
}
