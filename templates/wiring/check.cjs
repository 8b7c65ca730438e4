// The start check.
//
//   node check.cjs project|user|plugin|json <the folder where Claude Code started>
//
// A guarded agent preloads the skill beside this file, which runs it. If it fails, Claude Code
// does not start the agent, and shows the parent what was printed. It changes nothing.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const process = require('node:process');

const PROOF_LIFE_MS = 2 * 60 * 1000;
const HOOK_SCRIPT = 'hooks/subagent-guard/hook.sh';
const MANAGED_FOLDERS = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:/Program Files/ClaudeCode',
};
const HOOKS_OFF =
  /"(disableAllHooks|allowManagedHooksOnly|strictPluginOnlyCustomization)"\s*:\s*(true|\[[^\]]*"hooks")/;

const { env } = process;
const [script, scope, launchFolder] = process.argv.slice(1);
// As hook.sh finds it.
const config = env.CLAUDE_CONFIG_DIR || path.join(env.HOME || os.homedir(), '.claude');
const targetFolder = path.resolve(script, '../../..');
const isExport = scope === 'plugin' || scope === 'json';
const owner = isExport ? `${scope}-${pluginName()}` : scope;
const proofName = `${env.CLAUDE_CODE_SESSION_ID}-${env.CLAUDE_PID}.${owner}`;

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function read(...parts) {
  return attempt(() => fs.readFileSync(path.resolve(...parts), 'utf8')) ?? '';
}

function pluginName() {
  return attempt(() => JSON.parse(read(targetFolder, '.claude-plugin/plugin.json').trim()).name);
}

/** As an agent starts, the settings run hook.sh, which leaves this file in the user's own folder. */
function hasProof() {
  const folder = attempt(() => fs.lstatSync(path.join(config, 'subagent-guard')));
  const file = attempt(() => fs.lstatSync(path.join(config, 'subagent-guard', proofName)));
  if (!folder?.isDirectory() || !file?.isFile()) return false;
  const user = process.getuid?.() ?? file.uid;
  return folder.uid === user && file.uid === user && Date.now() - file.mtimeMs < PROOF_LIFE_MS;
}

/** Where Claude Code keeps a folder's trust and local settings: its repo's main checkout. */
function mainCheckout(folder) {
  let root = fs.realpathSync(folder);
  while (!fs.existsSync(path.join(root, '.git'))) {
    if (root === path.dirname(root)) return undefined;
    root = path.dirname(root);
  }
  const gitFolder = path.resolve(root, read(root, '.git').replace('gitdir:', '').trim());
  const common = read(gitFolder, 'commondir').trim();
  if (!common) return root;
  const shared = path.resolve(gitFolder, common);
  return path.basename(shared) === '.git' ? path.dirname(shared) : shared;
}

/** The project's settings files that this launch reads. */
function projectSettings() {
  const files = ['settings.json', 'settings.local.json'].map((name) =>
    path.join(launchFolder, '.claude', name),
  );
  const repo = mainCheckout(launchFolder);
  const readsRepo = repo && process.platform !== 'win32';
  if (readsRepo) files.push(path.join(repo, '.claude', 'settings.local.json'));
  return files;
}

/** Empty where other processes cannot be seen, as in Claude Code's sandbox. */
function claudeArguments() {
  if (process.platform === 'linux') return read(`/proc/${env.CLAUDE_PID}/cmdline`).split('\0');
  const args = ['-ww', '-o', 'args=', '-p', env.CLAUDE_PID];
  const line = attempt(() => execFileSync('ps', args, { encoding: 'utf8', stdio: 'pipe' }));
  return line?.split(/\s+/) ?? [];
}

/** Names a setting that turns hooks off, and its place. */
function hooksSwitch(args) {
  const managed = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
  const more = path.join(managed, 'managed-settings.d');
  const files = [
    path.join(managed, 'managed-settings.json'),
    ...(attempt(() => fs.readdirSync(more)) ?? []).map((name) => path.join(more, name)),
    path.join(config, 'remote-settings.json'),
    path.join(config, 'settings.json'),
    ...projectSettings(),
  ];
  const places = files.map((file) => [file, read(file)]);
  for (const [index, arg] of args.entries()) {
    const [flag, value = args[index + 1] ?? ''] = arg.split(/=(.*)/s);
    if (flag !== '--settings' && flag !== '--managed-settings') continue;
    // The value is JSON or a file.
    places.push([flag, args.slice(index).join(' ') + read(launchFolder, value)]);
  }
  for (const [place, text] of places) {
    const match = HOOKS_OFF.exec(text);
    if (match) return `${match[1]} in ${place}`;
  }
  return undefined;
}

function isTrusted(project) {
  const state = attempt(() =>
    JSON.parse(read(env.CLAUDE_CONFIG_DIR || os.homedir(), '.claude.json')),
  );
  const key = project.split(path.sep).join('/').normalize();
  return state?.projects?.[key]?.hasTrustDialogAccepted === true;
}

function isInside(folder, parent) {
  const inner = fs.realpathSync(folder) + path.sep;
  return inner.startsWith(fs.realpathSync(parent) + path.sep);
}

/**
 * After any command of a skill, Claude Code goes back to the starting folder unless it is inside
 * that. An agent with a worktree of its own would lose it, and have all of its commands refused.
 */
function wouldLoseWorktree() {
  const isIsolated = /[\\/]\.claude[\\/]worktrees[\\/]agent-/.test(process.cwd());
  return isIsolated && !isInside(process.cwd(), launchFolder);
}

/** Gives the cause and the cure, unless the guard will run. */
function obstacle() {
  if (wouldLoseWorktree()) {
    return [
      'with worktree isolation, the start check works only from the root of the main checkout',
      'start Claude Code there',
    ];
  }
  if (hasProof()) return undefined;
  if (!read(targetFolder, HOOK_SCRIPT)) {
    return [
      `${path.join(targetFolder, HOOK_SCRIPT)} is missing`,
      isExport ? 'export or install the plugin again' : 'run `npx create-subagent update`',
    ];
  }
  const args = claudeArguments();
  const hooksOff = hooksSwitch(args);
  if (hooksOff) return [`hooks are turned off by ${hooksOff}`, 'take that setting out'];
  if (isExport) {
    return [
      "Claude Code did not run the guard in the plugin's hooks/hooks.json",
      `run \`npx create-subagent check\` in ${targetFolder}, and mend what it finds`,
    ];
  }
  if (args.some((arg) => arg.startsWith('--add-dir'))) {
    return [
      'with --add-dir, Claude Code reads the settings of the starting folder only',
      "start Claude Code at the root of the agent's own project",
    ];
  }
  if (scope === 'user' || projectSettings().some((file) => read(file).includes(HOOK_SCRIPT))) {
    return [
      'nothing shows that Claude Code ran the guard in its settings. One invalid value makes it skip ' +
        `a whole file, hooks may be turned off, or the sandbox may hide ${config}`,
      'run `npx create-subagent check`, and mend what it finds',
    ];
  }

  // No settings are in reach, as in a sub-folder of a fresh clone. That leaves the hook in the
  // agent's frontmatter, which Claude Code runs if the agent's project is trusted.
  const root = fs.realpathSync(path.dirname(targetFolder));
  const repo = mainCheckout(root);
  if (!isInside(launchFolder, root) && (!repo || repo !== mainCheckout(launchFolder))) {
    return ['Claude Code was started outside its project', `start Claude Code in ${root}`];
  }
  if (process.platform === 'win32' && !env.MSYSTEM && !env.SHELL?.includes('bash')) {
    return [
      'without Git Bash, the guard runs only from the project root',
      `start Claude Code in ${root}`,
    ];
  }
  if (isTrusted(repo ?? root)) return undefined;
  return [
    'the project is not trusted, and no settings file that is read from here has the guard',
    'start Claude Code at the project root, or run `npx create-subagent check --fix`',
  ];
}

const [cause, cure] = obstacle() ?? [];
if (cause) {
  const flags = scope === 'user' ? '--user --no-start-check' : '--no-start-check';
  const lines = [
    `This agent was not started. The start check of its guard failed: ${cause}.`,
    `Tell the user to ${cure}.`,
  ];
  const optOut = `\`npx create-subagent update <agent> ${flags}\``;
  if (!isExport) lines.push(`They can accept the risk instead with ${optOut}.`);
  process.stderr.write(`${lines.join('\n')}\n`);
  process.exitCode = 2;
} else {
  // hook.sh looks for this line in the agent's transcript.
  process.stdout.write(`Guard: ${proofName}\n`);
}
