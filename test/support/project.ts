import { execFileSync, spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import fs from 'fs-extra';
import { packagePath } from '../../generators/shared/paths.ts';

export const CLI = packagePath('dist/cli.cjs');

// The native call also expands the short names, such as RUNNER~1, in Windows' temporary folder.
const scratch = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'subagent-test-')));
process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

export function scratchFolder(files = {}) {
  const folder = fs.mkdtempSync(join(scratch, 'x'));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) fs.outputFileSync(join(folder, name), text);
}

/** Variables that make Node run this script before the command. */
export function preloading(script) {
  return { NODE_OPTIONS: `--require ${JSON.stringify(script)}` };
}

export function fixture(name) {
  return fs.readJsonSync(packagePath('test/fixtures', name));
}

const CODING_TOOLS = ['claude', 'codex', 'copilot', 'opencode'].flatMap((name) => [
  name,
  `${name}.exe`,
  `${name}.cmd`,
]);

/** PATH without any folder that holds a coding tool, so that only the copies in test/tools can ever run. */
function pathWithoutCodingTools() {
  const hasTool = (folder) => CODING_TOOLS.some((name) => fs.existsSync(join(folder, name)));
  const folders = process.env.PATH.split(delimiter).filter((folder) => !hasTool(folder));
  if (!hasTool(dirname(process.execPath)))
    return [dirname(process.execPath), ...folders].join(delimiter);
  const links = scratchFolder();
  for (const name of ['node', 'npm', 'npx'])
    fs.symlinkSync(join(dirname(process.execPath), name), join(links, name));
  return [links, ...folders].join(delimiter);
}

const PATH = pathWithoutCodingTools();

/** Without these, Windows cannot find or start programs. */
const WINDOWS_VARIABLES = Object.fromEntries(
  ['SystemRoot', 'ComSpec', 'PATHEXT', 'ProgramFiles', 'TEMP', 'TMP']
    .filter((name) => process.platform === 'win32' && process.env[name])
    .map((name) => [name, process.env[name]]),
);

/** An allowlisted environment: nothing of the developer's own reaches the product or Claude Code. */
export function cleanEnv(home) {
  return {
    PATH,
    HOME: home,
    USERPROFILE: home,
    ...WINDOWS_VARIABLES,
    GIT_AUTHOR_NAME: 'Test',
    GIT_AUTHOR_EMAIL: 'test@example.com',
    GIT_COMMITTER_NAME: 'Test',
    GIT_COMMITTER_EMAIL: 'test@example.com',
    GIT_CONFIG_NOSYSTEM: '1',
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  };
}

function runCommand(args, options, projectEnv) {
  const defaults = { encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 180_000 };
  const env = { ...projectEnv, ...options.env };
  return spawnSync(process.execPath, [CLI, ...args], { ...defaults, ...options, env });
}

/** A git repo with its own home folder, and ways to run the real command in it. */
export function project(files = {}, { name = 'repo', git = true } = {}) {
  const base = scratchFolder();
  const root = join(base, name);
  const home = join(base, 'home');
  fs.ensureDirSync(root);
  fs.ensureDirSync(home);
  writeFiles(root, files);
  const env = cleanEnv(home);
  const self = {
    root,
    home,
    env,
    path: (file) => join(root, file),
    read: (file) => fs.readFileSync(join(root, file), 'utf8'),
    has: (file) => fs.existsSync(join(root, file)),
    write: (more) => writeFiles(root, more),
    git: (...args) =>
      execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }).trim(),
    commit() {
      self.git('add', '-A');
      self.git('commit', '-qm', 'Change', '--allow-empty');
      return self.git('rev-parse', 'HEAD');
    },
    /** Gives `status`, `stdout`, `stderr`, both as `output`, and `json` if `--json` was passed. */
    run(args, options = {}) {
      const { status, stdout, stderr } = runCommand(args, { cwd: root, ...options }, env);
      const json = args.includes('--json') ? JSON.parse(stdout) : undefined;
      return { status, stdout, stderr, output: stdout + stderr, json };
    },
  };
  if (git) self.git('init', '-qb', 'main');
  return self;
}

/** Every file under a folder with its content, leaving out `.git`. */
export function snapshot(folder) {
  const names = fs
    .readdirSync(folder, { recursive: true })
    .map((name) => name.replaceAll('\\', '/'));
  const files = names.filter(
    (name) => !/^\.git(\/|$)/.test(name) && fs.lstatSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(
    files.sort().map((name) => [name, fs.readFileSync(join(folder, name), 'utf8')]),
  );
}

/** Copies the built package, and gives the path of its program. */
export function copyOfPackage(folder = scratchFolder()) {
  for (const name of ['dist', 'registry', 'templates', 'package.json'])
    fs.copySync(packagePath(name), join(folder, name));
  return join(folder, 'dist/cli.cjs');
}
