import { copyFileSync, mkdirSync, mkdtempSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { newScratchHome, type Sandbox, type ScratchHome } from '../probe/sandbox.ts';
import { Disk } from '../shared/disk.ts';
import { runProgram } from '../shared/process.ts';
import { walk } from '../shared/walk.ts';
import { isInside } from './scripts.ts';
import { hooksValue, LAYERS, type Setting, switchesIn } from './setting.ts';
import type { Subject } from './subject.ts';

const NOT_SCRIPTS = ['node_modules', '.venv', '__pycache__'];
const MAX_SCRIPT_BYTES = 16 * 1024 * 1024;

export interface Scratch {
  home: ScratchHome;
  /** The folder that trust is given to. */
  repo: string;
  /** The folder that holds `.claude`. */
  project: string;
  subFolder: string;
}

/** A new home and project that hold these agents, their hook scripts and their settings entries, and nothing else. */
export async function buildScratch(
  sandbox: Sandbox,
  setting: Setting,
  subjects: Subject[],
): Promise<Scratch> {
  const { places, layers } = setting;
  const home = newScratchHome(sandbox);
  // Spares each agent the runs of git that only fill its prompt.
  home.env.CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS = '1';
  const repo = mkdtempSync(join(sandbox.folder, 'project-'));
  const project = join(repo, relative(setting.repo ?? places.project, places.project));
  const subFolder = join(project, 'sub-folder');
  mkdirSync(subFolder, { recursive: true });
  markAsRepo(repo);
  if (setting.repo && subjects.some(({ fields }) => fields.isolation))
    await commit(sandbox, repo, home);

  const placeOf = (path: string): string =>
    isInside(path, places.config) && !isInside(places.project, places.config)
      ? join(home.config, relative(places.config, path))
      : join(project, relative(places.project, path));
  for (const { file, copy } of subjects) writeFileSync(withFolder(placeOf(file)), copy);
  const hooks = subjects.flatMap((subject) => subject.hooks).filter(({ obstacle }) => !obstacle);
  for (const file of new Set([...new Set(hooks.flatMap(({ paths }) => paths))].flatMap(filesAt))) {
    copyFileSync(file, withFolder(placeOf(file)));
  }

  const files = {
    user: join(home.config, 'settings.json'),
    folder: join(project, '.claude', 'settings.json'),
    repo: join(repo, '.claude', 'settings.local.json'),
  };
  for (const layer of LAYERS) {
    const settings = {
      ...switchesIn(layers[layer]),
      hooks: hooksValue(hooks.filter(({ source }) => source === layer)),
    };
    writeFileSync(withFolder(files[layer]), JSON.stringify(settings));
  }
  return { home, repo, project, subFolder };
}

/** Also done for a project outside git, so that neither git nor Claude Code looks at the folders above this one. */
function markAsRepo(repo: string): void {
  for (const name of ['objects', 'refs']) mkdirSync(join(repo, '.git', name), { recursive: true });
  writeFileSync(join(repo, '.git', 'HEAD'), 'ref: refs/heads/main\n');
}

/** An agent that works in a worktree needs a commit to branch from. */
async function commit({ signal }: Sandbox, repo: string, { env }: ScratchHome): Promise<void> {
  const author = ['-c', 'user.name=Rehearsal', '-c', 'user.email=rehearsal@example.com'];
  const options = {
    cwd: repo,
    env: { ...env, GIT_CONFIG_NOSYSTEM: '1' },
    timeLimitMs: 15_000,
    signal,
  };
  await runProgram('git', [...author, 'commit', '--allow-empty', '-m', 'Start'], options);
}

function filesAt(path: string): string[] {
  const disk = new Disk();
  const below = walk(disk, path, (folder) => !NOT_SCRIPTS.includes(basename(folder))).map(
    (found) => found.path,
  );
  return [path, ...below].filter(
    (file) => disk.kind(file) === 'file' && statSync(file).size <= MAX_SCRIPT_BYTES,
  );
}

function withFolder(file: string): string {
  mkdirSync(dirname(file), { recursive: true });
  return file;
}
