// The commands that the `work` preset refuses, whatever files they name.

import { hasOption, valuesOf } from '../programs/options.ts';
import { isReader } from '../programs/readers.ts';
import type { Arg } from '../types.ts';
import { findGitRisk } from './git.ts';
import { splitOptions } from './options.ts';
import { findRequestRisk } from './requests.ts';
import { findServiceRisk, isService } from './services.ts';
import { findShippingRisk } from './shipping.ts';
import { commandWords, findCommand, isOneOf, texts } from './tables.ts';
import type { Risk, Run } from './types.ts';

const INSTALLS = 'changes what is installed outside the project';
const CHANGES_MACHINE = 'changes the machine';

/** By what they do. Options do not count as words here. */
const RISKS: Record<string, string> = {
  'runs as another user': 'sudo|doas|su|pkexec|runas',
  'reaches another machine': 'ssh|scp|sftp|ftp|lftp|mosh|telnet|ssh-copy-id|sendmail|mail',
  'opens this machine to others': 'ngrok|cloudflared|localtunnel',
  'starts a shell whose commands the guard cannot see': 'screen|script|at|pwsh|powershell|cmd',
  [CHANGES_MACHINE]: `shutdown|reboot|halt|poweroff|mkfs|mkfs.ext4|fdisk|parted|iptables|ufw,
    useradd|userdel|usermod|passwd|chsh, mount|umount *, defaults write|delete,
    systemctl start|stop|restart|reload|enable|disable|mask, service * start|stop|restart|reload,
    launchctl load|unload|bootout|bootstrap|kickstart|start|stop, brew services start|stop|restart,
    diskutil eraseDisk|eraseVolume`,
  [INSTALLS]: `apt|apt-get|dnf|yum|zypper install|reinstall|remove|purge|upgrade|autoremove,
    brew|port|snap|choco|winget|scoop install|reinstall|uninstall|remove|upgrade, apk add|del,
    pipx|cargo|go|gem|rustup|asdf|pyenv install|uninstall, uv tool install|uninstall|upgrade,
    yarn|composer global`,
  'publishes or deploys': `npm|pnpm|yarn|bun publish|unpublish|deprecate|access, yarn npm publish,
    npm|pnpm dist-tag|owner add|rm, cargo|gem yank|publish|push,
    poetry|uv|flit|hatch|changeset|vsce|lerna publish, twine upload, lerna version, dart|flutter pub publish,
    dotnet nuget push, pod trunk push, mix hex.publish, mkdocs gh-deploy, goreleaser release,
    semantic-release|release-it|standard-version|np|gh-pages|surge|fastlane|kamal|cap,
    ansible|ansible-playbook, eas build|submit|update, prisma db push, prisma migrate deploy`,
  'installs hooks in .git': 'pre-commit|lefthook|husky install|uninstall',
  'changes history': `jj|hg|svn|gt|sl commit|ci|push|submit|revert|abandon|rebase, jj git push,
    cz|git-cz`,
};

/** The options of package managers that take a value, which is then no subcommand. */
const MANAGER_VALUES = '-w -F -C --workspace --filter --prefix --dir --cwd --registry --loglevel';
const NODE_MANAGERS = 'npm|pnpm|yarn|bun';
const INSTALLING = `${NODE_MANAGERS} i|install|add|remove|rm|uninstall|update|upgrade|link`;
const PIP_INSTALLING = 'pip|pip3 install|uninstall, uv pip install|uninstall';

/** Undefined for a command that is only local work, as far as its words tell. */
export function findRisk(run: Run): Risk | undefined {
  const [name = '', ...words] = commandWords(run.words);
  const args = run.words.slice(1);
  const asksForHelp = words.length <= 4 && words.includes('--help');
  if (asksForHelp && name !== 'sudo') return undefined;
  if (name === 'git') return findGitRisk(args, run);

  let risk = findListedRisk(name, args) ?? findRequestRisk(name, args, run.stdin);
  if (isService(name)) risk ??= findServiceRisk(name, args);
  else if (!isReader(name)) risk ??= findShippingRisk(name, run);
  const isDryRun = (word: string): boolean => /^--dry-?run(=(?!none|false)|$)/.test(word);
  return risk && name !== 'sudo' && words.some(isDryRun) ? undefined : risk;
}

function findListedRisk(name: string, args: Arg[]): Risk | undefined {
  const parsed = splitOptions(args, MANAGER_VALUES);
  const words = [name, ...texts(parsed.operands)];
  const ifListed = (commands: string, effect: string): Risk | undefined => {
    const command = findCommand(commands, words)?.join(' ');
    return command ? { command, effect } : undefined;
  };
  for (const [effect, commands] of Object.entries(RISKS)) {
    const risk = ifListed(commands, effect);
    if (risk) return risk;
  }

  // The others depend on an option.
  if (name === 'crontab' && !hasOption(parsed, '-l')) return ifListed(name, CHANGES_MACHINE);
  if (name === 'bd' && !hasOption(parsed, '--from-main', '--flush-only', '--status')) {
    return ifListed('bd sync', 'commits and pushes');
  }
  if (hasOption(parsed, '--user', '--system')) return ifListed(PIP_INSTALLING, INSTALLS);
  if (!isOneOf(name, NODE_MANAGERS)) return undefined;
  const locations = texts(valuesOf(parsed, '--location'));
  if (hasOption(parsed, '-g', '--global') || locations.includes('global')) {
    return ifListed(INSTALLING, INSTALLS);
  }
  const makesTag = words.length > 2 && !hasOption(parsed, '--no-git-tag-version');
  return makesTag ? ifListed(`${name} version`, 'makes a commit and a tag') : undefined;
}
