// Finds the places that name agents. `check` resolves them, `remove` lists and `rename` rewrites them.

import { basename, dirname, join } from 'node:path';
import { AGENTS_FOLDER, projectConfigFolder } from '../../claude/folders.ts';
import { pluginHookFiles } from '../../claude/plugin-hooks.ts';
import { manifestFileOf } from '../../claude/plugin-manifest.ts';
import { readJson } from '../../claude/settings.ts';
import { skillFiles } from '../../claude/skills.ts';
import type { Disk } from '../../shared/disk.ts';
import { distinctBy } from '../../shared/values.ts';
import { INSTALLED_FOLDERS, walk } from '../../shared/walk.ts';
import { allPackageFolders } from '../../wiring/packages.ts';
import type { Target } from '../../wiring/target.ts';
import type { Reference } from './reference.ts';
import { namesInJson, namesInMarkdown } from './text.ts';

/** A project's or the user's `.claude`, or the top folder of a plugin. */
export type Place = Pick<Target, 'kind' | 'folder'>;

type Role = Parameters<typeof namesInMarkdown>[1] | 'json';

export function referencesInText(file: string, text: string, role: Role): Reference[] {
  const names = role === 'json' ? namesInJson(text) : namesInMarkdown(text, role);
  return names.map((name) => ({ ...name, file, text }));
}

/** The references in the skills, commands, settings and CLAUDE.md files of one place. */
export function referencesBesideAgents(disk: Disk, place: Place): Reference[] {
  const { kind, folder } = place;
  const settings = [join(folder, 'settings.json')];
  const notes = kind === 'plugin' ? [] : [join(folder, 'CLAUDE.md')];
  if (kind === 'plugin') {
    settings.push(...pluginHookFiles(disk, folder).map(({ file }) => file));
  } else if (kind === 'project') {
    settings.push(join(folder, 'settings.local.json'));
    notes.push(join(dirname(folder), 'CLAUDE.md'), ...markdownIn(disk, join(folder, 'rules')));
  }
  return [
    ...referencesInFiles(disk, skillsOfPlace(disk, place), 'skill'),
    ...referencesInFiles(disk, [...new Set(settings)], 'json'),
    ...referencesInFiles(disk, notes, 'notes'),
  ];
}

/**
 * Every reference that can mean one of the target's agents, in the repo's packages too. Unlike
 * `check`, this also reads the pages that lie beside a skill, where names are often only examples.
 */
export function findReferences(disk: Disk, target: Target): Reference[] {
  const packages = allPackageFolders(target).map(({ root }) => root);
  const folders = [target.folder, ...packages.map(projectConfigFolder)];
  const references = folders.flatMap((folder) => [
    ...referencesBesideAgents(disk, { kind: target.kind, folder }),
    ...referencesInFiles(disk, markdownIn(disk, join(folder, AGENTS_FOLDER)), 'agent'),
    ...referencesInFiles(disk, markdownIn(disk, join(folder, 'skills')), 'notes'),
  ]);
  return distinctBy(references, ({ file, offset }) => `${disk.realPath(file)}:${offset}`);
}

function skillsOfPlace(disk: Disk, { kind, folder }: Place): string[] {
  const manifest = kind === 'plugin' ? readJson(disk, manifestFileOf(folder)).values : {};
  return skillFiles(disk, folder, manifest).map(({ file }) => file);
}

function markdownIn(disk: Disk, folder: string): string[] {
  const files = walk(disk, folder, (inner) => !INSTALLED_FOLDERS.includes(basename(inner)));
  return files.map(({ path }) => path).filter((path) => path.endsWith('.md'));
}

function referencesInFiles(disk: Disk, files: string[], role: Role): Reference[] {
  return files.flatMap((file) => referencesInText(file, disk.text(file) ?? '', role));
}
