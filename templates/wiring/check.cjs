// The start check, written by create-subagent (MIT licence) and replaced on update.
//
//   node check.cjs project|user <the folder where Claude Code started>
//
// A guarded agent preloads the skill beside this file, which runs it. If it fails, Claude Code
// does not start the agent, and shows the parent what was printed. It only reads.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const process = require('node:process');

const PROOF_LIFE_MS = 2 * 60 * 1000;
const HOOK = 'hooks/subagent-guard/hook.sh';
const MANAGED_FOLDERS = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:/Program Files/ClaudeCode',
};
const HOOKS_OFF =
  /"(disableAllHooks|allowManagedHooksOnly|strictPluginOnlyCustomization)"\s*:\s*(true|\[[^\]]*"hooks")/;
const CHECK = 'Run `npx create-subagent check`';
const CHECK_FIX = 'Start Claude Code at the project root, or run `npx create-subagent check --fix`';

const { env } = process;
const [script, scope, launchFolder] = process.argv.slice(1);
const home = env.HOME || os.homedir();
const config = env.CLAUDE_CONFIG_DIR || path.join(home, '.claude');
const folder = path.resolve(script, '../../..');
const root = path.dirname(folder);
const proof = `${env.CLAUDE_CODE_SESSION_ID}-${env.CLAUDE_PID}.${scope}`;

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

/** As the agent starts, the settings run hook.sh, which leaves this file in the user's own folder. */
function hasProof() {
  const state = path.join(config, 'subagent-guard');
  const parent = attempt(() => fs.lstatSync(state));
  const file = attempt(() => fs.lstatSync(path.join(state, proof)));
  if (!parent?.isDirectory() || !file?.isFile()) return false;
  const user = process.getuid?.() ?? file.uid;
  return parent.uid === user && file.uid === user && Date.now() - file.mtimeMs < PROOF_LIFE_MS;
}

/** Empty inside Claude Code's sandbox, which hides other processes. */
function claudeArguments() {
  if (process.platform === 'linux') return read(`/proc/${env.CLAUDE_PID}/cmdline`).split('\0');
  const options = { encoding: 'utf8', stdio: 'pipe' };
  const line = attempt(() => execFileSync('ps', ['-ww', '-oargs=', env.CLAUDE_PID], options)) ?? '';
  return [line, ...line.split(/\s+/)];
}

/** Names a setting that turns hooks off, and its place. */
function hooksSwitch(args) {
  const managed = MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code';
  const dropIns = path.join(managed, 'managed-settings.d');
  const files = [
    path.join(managed, 'managed-settings.json'),
    ...(attempt(() => fs.readdirSync(dropIns)) ?? []).map((name) => path.join(dropIns, name)),
    path.join(config, 'remote-settings.json'),
    path.join(config, 'settings.json'),
    path.join(mainCheckout(), '.claude/settings.local.json'),
    path.join(launchFolder, '.claude/settings.json'),
    path.join(launchFolder, '.claude/settings.local.json'),
  ];
  const places = files.map((file) => [file, read(file)]);
  for (const [index, arg] of args.entries()) {
    const [flag, value = args[index + 1] ?? ''] = arg.split(/=(.*)/s);
    if (flag !== '--settings' && flag !== '--managed-settings') continue;
    places.push([flag, args.join(' ') + read(launchFolder, value)]);
  }
  for (const [place, text] of places) {
    const match = HOOKS_OFF.exec(text);
    if (match) return `${match[1]} in ${place}`;
  }
  return undefined;
}

/** A linked worktree shares its trust and its local settings with the main checkout. */
function mainCheckout() {
  const gitFolder = path.resolve(root, read(root, '.git').replace('gitdir:', '').trim());
  const common = read(gitFolder, 'commondir').trim();
  if (!common) return root;
  const shared = path.resolve(gitFolder, common);
  return path.basename(shared) === '.git' ? path.dirname(shared) : shared;
}

function isTrusted() {
  const state = attempt(() => JSON.parse(read(env.CLAUDE_CONFIG_DIR || home, '.claude.json')));
  const key = fs.realpathSync(mainCheckout()).split(path.sep).join('/').normalize();
  return state?.projects?.[key]?.hasTrustDialogAccepted === true;
}

/** Whether Claude Code was given a settings file that runs hook.sh. */
function hasEntry() {
  const files = [path.join(launchFolder, '.claude/settings.json')];
  if (process.platform !== 'win32')
    files.push(path.join(mainCheckout(), '.claude/settings.local.json'));
  return files.some((file) => read(file).includes(HOOK));
}

/** Gives the cause and the cure, unless the guard will run. */
function obstacle() {
  if (hasProof()) return undefined;
  if (!read(folder, HOOK))
    return [`${path.join(folder, HOOK)} is missing`, 'Run `npx create-subagent update`'];
  const args = claudeArguments();
  const hooksOff = hooksSwitch(args);
  if (hooksOff) return [`hooks are turned off by ${hooksOff}`, 'Take that setting out'];
  const addsFolder = args.some((arg) => arg.startsWith('--add-dir'));
  const isOutside = path
    .relative(fs.realpathSync(root), fs.realpathSync(launchFolder))
    .startsWith('..');
  if (scope === 'user' || hasEntry()) {
    const causes =
      'a settings file has an invalid value, hooks are off, or the agent comes from --add-dir';
    return [`Claude Code did not run its hook in the settings: ${causes}`, CHECK];
  }
  // No settings are in reach, as in a sub-folder of a fresh clone. That leaves the hook in the
  // agent's frontmatter, which Claude Code runs only in a trusted project.
  if (addsFolder || isOutside)
    return ['Claude Code does not read the settings of a folder that --add-dir adds', CHECK_FIX];
  if (process.platform === 'win32' && !env.MSYSTEM)
    return [
      'without Git Bash, the guard works only from the project root',
      'Start Claude Code there',
    ];
  if (isTrusted()) return undefined;
  return [
    'the project is not trusted, and no settings file that Claude Code reads from here has its hook',
    CHECK_FIX,
  ];
}

const [cause, cure] = obstacle() ?? [];
if (cause) {
  const lines = [
    `This agent was not started, because its guard would not run: ${cause}.`,
    `Tell the user: ${cure}.`,
    'To accept the risk instead: `npx create-subagent update <agent> --no-start-check`.',
  ];
  process.stderr.write(`${lines.join('\n')}\n`);
  process.exitCode = 2;
} else {
  // hook.sh looks for this line in the agent's transcript.
  process.stdout.write(`Guard: ${proof}\n`);
}
