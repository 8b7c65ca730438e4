// The commands that the `work` preset refuses, whatever files they name.
import path from 'node:path';
import { readInvocation } from '../commands/invocation.ts';
import { exists } from '../paths/disk.ts';
import { hasOption, valuesOf } from '../programs/options.ts';
import { isReader } from '../programs/readers.ts';
import { unlessRefused } from '../refusal.ts';
import type { Arg } from '../types.ts';
import { gitRisk } from './git.ts';
import { baseName, splitOptions, texts } from './options.ts';
import { readManagerCall } from './project-scripts.ts';
import { requestRisk } from './requests.ts';
import { isService, serviceRisk } from './services.ts';
import type { Risk, Run } from './types.ts';

const RELEASES = 'publishes or deploys';
const INSTALLS = 'changes what is installed outside the project';

/** Each pattern is tested on the program's name and its operands, with a blank after each. */
const RISKS: [effect: string, commands: RegExp][] = [
  ['runs as another user', /^(sudo|doas|su|pkexec|runas) /],
  ['reaches another machine', /^(ssh|scp|sftp|ftp|lftp|mosh|telnet|ssh-copy-id|sendmail|mail) /],
  ['opens this machine to others', /^(ngrok|cloudflared|localtunnel) /],
  [
    'starts a shell whose commands the guard cannot see',
    /^(tmux|screen|script|at|pwsh|powershell|cmd) /,
  ],
  [
    'changes the machine',
    /^(shutdown|reboot|halt|poweroff|mkfs\S*|fdisk|parted|u?mount \S+|iptables|ufw|user(add|del|mod)|passwd|chsh) |^(systemctl|launchctl|service \S+|brew services|defaults|diskutil) (start|stop|restart|reload|enable|disable|mask|(un)?load|bootout|bootstrap|kickstart|write|delete|erase\w*) /,
  ],
  [
    INSTALLS,
    /^(apt|apt-get|dnf|yum|zypper|apk|brew|port|snap|choco|winget|scoop|pipx|uv tool|cargo|go|gem|rustup|asdf|pyenv) (install|reinstall|uninstall|remove|purge|upgrade|autoremove) |^(apk (add|del)|(yarn|composer) global|p?npm (un)?link(?= $)) /,
  ],
  [
    RELEASES,
    /^(npm|pnpm|yarn( npm)?|bun) (publish|unpublish|deprecate|dist-tag (add|rm)|owner (add|rm)|access) |^(cargo|gem) yank |^(dotnet nuget|pod trunk|prisma db|mix hex\S*|dart pub|flutter pub) (push|publish) |^(prisma migrate deploy|mix hex\.publish|mkdocs gh-deploy|lerna version|eas (submit|update|build)) |^(semantic-release|release-it|standard-version|np|gh-pages|surge|fastlane|ansible(-playbook)?|cap|kamal|goreleaser(?! (check|build))) /,
  ],
  ['installs hooks in .git', /^(pre-commit|lefthook|husky) (un)?install /],
  [
    'changes history',
    /^(jj|hg|svn|gt|sl) (commit|ci|push|git push|submit|revert|abandon|rebase) |^(cz|git-cz|bd sync) /,
  ],
];

/** The options of package managers that take a value, which is then no subcommand. */
const MANAGER_VALUES = '-w -F -C --workspace --filter --prefix --dir --cwd --registry --loglevel';
const TASK_RUNNER =
  /^(g?make|just|task|rake|mvnw?|gradlew?|turbo|nx|lerna|invoke|mage|sbt|mise|poe)$/;
const SHIPPING_VERB = /^(deploy|publish|release|push|upload)$/;

/** Undefined for a command that is only local work, as far as its words tell. */
export function riskOfCall(run: Run): Risk | undefined {
  const [program, ...args] = run.words;
  const name = baseName(program);
  if (texts(args).includes('--help') && args.length <= 4 && name !== 'sudo') return undefined;
  if (name === 'git') return gitRisk(args, run);
  const isDryRun = args.some(({ text }) => /^--dry-?run(=(?!none|false)|$)/.test(text));
  let risk = listedRisk(name, args) ?? requestRisk(name, args, run.stdin);
  if (isService(name)) risk ??= serviceRisk(name, args);
  else if (!isReader(name)) risk ??= shippingRisk(name, args, run);
  return isDryRun && name !== 'sudo' ? undefined : risk;
}

function listedRisk(name: string, args: Arg[]): Risk | undefined {
  const parsed = splitOptions(args, MANAGER_VALUES);
  const operands = texts(parsed.operands);
  const line = `${[name, ...operands].join(' ')} `;
  for (const [effect, commands] of RISKS) {
    const command = commands.exec(line)?.[0].trim();
    if (command) return { command, effect };
  }
  const [verb = ''] = operands;
  const command = `${name} ${verb}`.trim();
  if (name === 'crontab' && !hasOption(parsed, '-l'))
    return { command: name, effect: 'changes the machine' };
  const isNode = /^(npm|pnpm|yarn|bun)$/.test(name);
  const isGlobal = isNode
    ? hasOption(parsed, '-g', '--global') ||
      texts(valuesOf(parsed, '--location')).includes('global')
    : /^(pip[\d.]*|uv)$/.test(name) && hasOption(parsed, '--user', '--system');
  if (isGlobal && /\b(i|(un)?install|add|remove|rm|update|upgrade|link)\b/.test(line)) {
    return { command, effect: INSTALLS };
  }
  const tagsVersion = isNode && verb === 'version' && operands.length > 1;
  if (tagsVersion && !hasOption(parsed, '--no-git-tag-version')) {
    return { command, effect: 'makes a commit and a tag' };
  }
  return undefined;
}

/** A script, a task or a subcommand whose name says that it ships something. */
function shippingRisk(name: string, args: Arg[], { words, folder }: Run): Risk | undefined {
  const effect = `${RELEASES}, going by its name`;
  const program = words[0]?.text ?? '';
  const isFile = /[./]/.test(program) || !words[0]?.exact;
  if (isFile && isNamedForShipping(name)) return { command: program || name, effect };
  const call = readManagerCall(name, args);
  const script = call?.verb === 'exec' ? undefined : call?.words[0];
  if (script && isNamedForShipping(script.text)) {
    return { command: texts(words.slice(0, words.indexOf(script) + 1)).join(' '), effect };
  }
  const parsed = splitOptions(args, '-C -f -p -P -x --filter --tests');
  const operands = texts(parsed.operands).filter((word) => !word.includes('='));
  if (TASK_RUNNER.test(name)) {
    // `make release` is as often a build, so the recipe decides.
    const isBuild = (task: string): boolean => task === 'release' && name.endsWith('make');
    const task = operands.find((word) => isNamedForShipping(word) && !isBuild(word));
    return task && !hasOption(parsed, '-n') ? { command: `${name} ${task}`, effect } : undefined;
  }
  const verb = args[0]?.text ?? '';
  if (!SHIPPING_VERB.test(verb) || /^(dotnet|mix|cd|pushd|mkdir|touch|rm|cp|mv)$/.test(name))
    return undefined;
  const isOperand =
    folder !== undefined &&
    !call &&
    ((!isFile && exists(path.resolve(folder, verb))) ||
      unlessRefused(() => readInvocation(words, folder)));
  return isOperand
    ? undefined
    : { command: `${name ? program : words[0]?.source} ${verb}`, effect };
}

/** True for `deploy:prod` and `publish.sh`, and false for `build:release` or `test-deploy.sh`. */
function isNamedForShipping(name: string): boolean {
  const words = name
    .replace(/\.\w+$/, '')
    .replace(/(?<=[a-z])(?=[A-Z])/g, '-')
    .toLowerCase()
    .split(/[^a-z]+/);
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  if (has(/^(tests?|spec|check|lint|dry|notes|verify|validate|local|status)$/)) return false;
  if (has(/^(deploy|publish)$/) || words.at(-1) === 'push') return true;
  return has(/^release$/) && !has(/^(build|assemble|bundle|compile|package|run|install)$/);
}
