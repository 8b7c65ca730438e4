import { join } from 'node:path';
import { traceEffects, withoutRemarks } from '../../../repo/effects.ts';
import { Folder } from '../../../repo/folder.ts';
import { isBelow, type Repo } from '../../../repo/repo.ts';
import { findRewrites, rewritesNothing } from '../../../repo/rewrites.ts';
import { type Task, tasksIn } from '../../../repo/tasks.ts';
import { packagesReached } from '../../../repo/workspace.ts';
import { listed } from '../../../shared/terminal/text.ts';
import { onOneLine } from '../../../shared/values.ts';
import type { Candidate } from '../detector.ts';
import { canBeOffered, fromRoot, onlyChecks } from './candidate.ts';
import { checkCommand, isCheckName } from './checks.ts';
import { ECOSYSTEMS, type Ecosystem } from './ecosystems.ts';
import { refuseBrokenManifest } from './node.ts';
import { workflowLines } from './workflows.ts';

const MAX_DEPTH = 4;
const MAX_SELECTED = 12;
const MAX_CANDIDATES = 40;

/** Folders that hold tooling, or tests that need a device or a running service. */
const SIDE_PROJECT =
  /(^|\/)(tools?|hack|scripts|build|buildSrc|build-logic|fuzz|xtask|bench(es|marks?)?|perf|docs?|_*tests?_*|spec|[\w-]*e2e[\w-]*|integration([-_]tests?)?)(\/|$)/;
/** A manifest in such a folder is copied into other projects, and does not run here. */
const SCAFFOLD =
  /(^|\/)(_?templates?|template-[^/]*|starters?|boilerplates?|[^/]*\{\{[^/]*)(\/|$)/i;
/** The native projects that a cross-platform app keeps beside its own code. */
const NATIVE_SHELL = /(^|\/)(android|ios|macos)(\/|$)/;
const CROSS_PLATFORM_APP = /"(react-native|expo|@capacitor\/core)"|sdk: *flutter/;

interface TestedProject {
  folder: Folder;
  ecosystem: Ecosystem;
  command: string;
}

/**
 * The main test command of each project, selected, and then the other commands that check the code.
 */
export function testCommands(repo: Repo, workingFolder: string): Candidate[] {
  for (const path of ['', workingFolder]) {
    refuseBrokenManifest(join(repo.root, path, 'package.json'));
  }
  const paths = repo
    .folders()
    .filter((path) => path.split('/').length <= MAX_DEPTH && !SCAFFOLD.test(path));
  // The working folder is always searched, however deep it is, and right after the root.
  const folders = [...new Set(['', workingFolder, ...paths])].map((path) => new Folder(repo, path));
  const projects = ECOSYSTEMS.flatMap((ecosystem) => findProjects(ecosystem, folders));
  projects.sort((a, b) => folders.indexOf(a.folder) - folders.indexOf(b.folder));
  const main = mainProjects(projects, workingFolder);

  const candidates = new Map<string, Candidate>();
  for (const project of main) {
    const value = fromRoot(project.command, project.folder);
    const evidence = `found \`${value}\``;
    const reason = describeTests(project);
    candidates.set(value, { value, reason, selected: true, evidence });
  }
  for (const { command, folder, reason } of otherCommands(repo, projects, main)) {
    if (candidates.size >= MAX_CANDIDATES) break;
    const value = fromRoot(command, folder);
    if (!candidates.has(value) && onlyChecks(command, folder)) {
      candidates.set(value, { value, reason, selected: false });
    }
  }
  return [...candidates.values()];
}

function describeTests({ folder, ecosystem, command }: TestedProject): string {
  const files = new Set(findRewrites(command, folder).map((rewrite) => rewrite.files));
  const tests = `${ecosystem.name} tests`;
  return files.size > 0 ? `${tests}; rewrites ${listed([...files])}` : tests;
}

function findProjects(ecosystem: Ecosystem, folders: Folder[]): TestedProject[] {
  const projects = folders.flatMap((folder) => {
    const command = ecosystem.tests(folder);
    return command && canBeOffered(command, folder) ? [{ folder, ecosystem, command }] : [];
  });
  // A workspace with many packages and no test script at its root gets one command for them all.
  const [root] = folders;
  if (!root || projects[0]?.folder === root || projects.length <= MAX_SELECTED) return projects;
  const command = ecosystem.workspaceTests?.(root);
  return command ? [{ folder: root, ecosystem, command }, ...projects] : projects;
}

function mainProjects(projects: TestedProject[], workingFolder: string): TestedProject[] {
  const own = projects.filter(
    (project) => project.folder.path === workingFolder || !isSideProject(project, projects),
  );
  const all = own.length > 0 ? own : projects;
  const among = all.filter((project) => !hasFormWithoutRewrites(project, all));
  const main: TestedProject[] = [];
  for (const project of among) {
    if (main.length < MAX_SELECTED && !main.some((outer) => covers(outer, project))) {
      main.push(project);
    }
  }
  return main;
}

/** Whether a command rewrites files, and other commands run the same tests without doing so. */
function hasFormWithoutRewrites(project: TestedProject, projects: TestedProject[]): boolean {
  const { folder, ecosystem, command } = project;
  if (rewritesNothing(command, folder)) return false;
  const reached = packagesReached(folder, traceEffects(command, folder).text).map(
    ({ path }) => path,
  );
  const others = projects.filter((other) => {
    if (other === project || !isBelow(other.folder.path, folder.path)) return false;
    return ecosystem.wrapsOthers
      ? !other.ecosystem.wrapsOthers
      : reached.includes(other.folder.path);
  });
  const fit = others.length > 0 && others.length <= MAX_SELECTED;
  return fit && others.every((other) => rewritesNothing(other.command, other.folder));
}

function isSideProject({ folder, ecosystem }: TestedProject, projects: TestedProject[]): boolean {
  if (folder.path === '' || ecosystem.hasTestProjects) return false;
  if (SIDE_PROJECT.test(folder.path) || ecosystem.lacksTests?.(folder)) return true;
  const wrapsApp = ({ folder: outer }: TestedProject): boolean =>
    isBelow(folder.path, outer.path) &&
    outer.mentions(CROSS_PLATFORM_APP, 'package.json', 'pubspec.yaml');
  return NATIVE_SHELL.test(folder.path) && projects.some(wrapsApp);
}

function covers(outer: TestedProject, inner: TestedProject): boolean {
  if (outer.ecosystem !== inner.ecosystem || !isBelow(inner.folder.path, outer.folder.path)) {
    return false;
  }
  return outer.ecosystem.covers?.(outer.folder, outer.command, inner.folder) ?? false;
}

/** The most useful commands come first, since only MAX_CANDIDATES are offered. */
function* otherCommands(
  repo: Repo,
  projects: TestedProject[],
  main: TestedProject[],
): Iterable<{ command: string; folder: Folder; reason: string }> {
  for (const { line, folder } of workflowLines(repo)) {
    const command = checkCommand(line, folder);
    if (command) yield { command, folder, reason: 'CI runs it' };
  }
  for (const folder of [new Folder(repo, ''), ...main.map((project) => project.folder)]) {
    for (const task of tasksIn(folder)) {
      if (isCheckName(task.name))
        yield { command: task.command, folder, reason: summarizeTask(task) };
    }
  }
  for (const { folder, ecosystem } of main) {
    for (const command of ecosystem.checks?.(folder) ?? []) {
      yield { command, folder, reason: `${ecosystem.name} check` };
    }
  }
  for (const { folder, ecosystem, command } of projects) {
    yield { command, folder, reason: `${ecosystem.name} tests` };
  }
}

/** What a task runs, for the user who decides whether to allow it. */
function summarizeTask({ runner, body, needs }: Task): string {
  if (runner === 'shell') return 'a shell script';
  return onOneLine(withoutRemarks(body)) || needs.join(', ');
}
