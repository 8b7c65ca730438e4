import fs from 'fs-extra';
import { splitFrontmatter } from '../claude/frontmatter.ts';
import { readYaml } from '../claude/yaml.ts';
import { packagePath } from '../shared/paths.ts';
import { normalized } from '../shared/read.ts';
import { cached, digest } from '../shared/values.ts';
import { GUARD_README, GUARD_SCRIPT } from './files.ts';
import {
  startCheckCommand,
  startCheckFile,
  startCheckFolder,
  startCheckSkill,
} from './start-check.ts';
import type { TargetKind } from './target.ts';

/**
 * What the agents of a target share: the guard program for those with a policy or a script, and the
 * skill for those with the start check.
 */
export type SharedPart = 'guard' | 'startCheck';
export const SHARED_PARTS: SharedPart[] = ['guard', 'startCheck'];

type Files = Record<string, string>;

const texts = new Map<string, string>();

/** This release's files of these parts, by path from the target's folder. */
export function sharedFiles(target: TargetKind, parts: SharedPart[] = SHARED_PARTS): Files {
  const files: Files = {};
  if (parts.includes('guard')) {
    files[GUARD_SCRIPT] = readPackaged('dist/guard/guard.cjs');
    // Only a project's files come before a reviewer. A plugin has a README of its own.
    if (target === 'project') files[GUARD_README] = readPackaged('templates/wiring/readme.txt');
  }
  if (parts.includes('startCheck')) files[startCheckFile(target)] = skillText(target);
  return files;
}

/** The part that a shared file belongs to, in this release or an earlier one. */
export function partOf(file: string, target: TargetKind): SharedPart {
  return file.startsWith(`${startCheckFolder(target)}/`) ? 'startCheck' : 'guard';
}

/**
 * Tells versions of a shared file apart. Formatters cannot be kept off Markdown, so its layout does
 * not count.
 */
export function sharedDigest(file: string, text: string): string {
  if (file.replaceAll('\\', '/').endsWith(GUARD_README)) return digest(text.replace(/\W/g, ''));
  const skill = file.endsWith('.md') && splitFrontmatter(normalized(text));
  if (!skill) return digest(normalized(text));
  const body = skill.body.replace(/^<!--.*-->$/gm, '').trim();
  return digest(JSON.stringify([readYaml(skill.frontmatter), body]));
}

function skillText(target: TargetKind): string {
  const command = startCheckCommand(target, `\${CLAUDE_SKILL_DIR}`, `\${CLAUDE_PROJECT_DIR}`);
  return readPackaged('templates/wiring/skill.txt')
    .replace('{skill}', startCheckSkill(target))
    .replaceAll('{command}', () => command);
}

function readPackaged(file: string): string {
  return cached(texts, file, () => fs.readFileSync(packagePath(file), 'utf8'));
}
