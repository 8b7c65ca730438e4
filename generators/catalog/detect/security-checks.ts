import { traceEffects, withoutRemarks } from '../../repo/effects.ts';
import { Folder } from '../../repo/folder.ts';
import { pythonPrefix } from '../../repo/managers.ts';
import { pathIn, type Repo } from '../../repo/repo.ts';
import { tasksIn } from '../../repo/tasks.ts';
import { fromRoot, onlyChecks } from './commands/candidate.ts';
import { workflowLines } from './commands/workflows.ts';
import type { Candidate } from './detector.ts';

const MAX_DEPTH = 2;
const MAX_CANDIDATES = 12;

interface Scanner {
  /** How a script or a workflow calls it. */
  call: RegExp;
  /** The command for a project that has the scanner but no script for it. */
  command?: string;
  /** A file that shows that the project has it, and what that file must mention. */
  sign?: [name: RegExp, text?: RegExp];
  isPython?: boolean;
}

const PYTHON_FILES = /^(pyproject\.toml|requirements.*\.txt|Pipfile)$/;
const SCANNERS: Scanner[] = [
  { call: /\bnpm audit\b/, command: 'npm audit', sign: [/^package-lock\.json$/] },
  { call: /\bpnpm audit\b/, command: 'pnpm audit', sign: [/^pnpm-lock\.yaml$/] },
  { call: /\byarn audit\b/, command: 'yarn audit', sign: [/^yarn\.lock$/, /yarn lockfile v1/] },
  { call: /\byarn npm audit\b/, command: 'yarn npm audit', sign: [/^yarn\.lock$/, /^__metadata/m] },
  { call: /\bbun audit\b/, command: 'bun audit', sign: [/^bun\.lock$/] },
  { call: /\bcomposer audit\b/, command: 'composer audit', sign: [/^composer\.lock$/] },
  { call: /\bcargo deny\b/, command: 'cargo deny check advisories', sign: [/^\.?deny\.toml$/] },
  {
    call: /\bpip-audit\b/,
    command: 'pip-audit',
    sign: [PYTHON_FILES, /\bpip.audit\b/],
    isPython: true,
  },
  {
    call: /\bbandit\b/,
    command: 'bandit -r .',
    sign: [PYTHON_FILES, /["'.]bandit\b|^bandit\b/m],
    isPython: true,
  },
  { call: /\bbrakeman\b/, command: 'bundle exec brakeman', sign: [/^Gemfile$/, /\bbrakeman\b/] },
  {
    call: /\bbundler?[ -]audit\b/,
    command: 'bundle exec bundle-audit check',
    sign: [/^Gemfile$/, /\bbundler-audit\b/],
  },
  { call: /\bsobelow\b/, command: 'mix sobelow', sign: [/^mix\.exs$/, /:sobelow\b/] },
  {
    call: /\bgitleaks\b/,
    command: 'gitleaks detect --redact',
    sign: [/^\.gitleaks(\.toml|ignore)$/],
  },
  {
    call: /\bsemgrep\b/,
    command: 'semgrep scan --config .semgrep.yml',
    sign: [/^\.semgrep\.yml$/],
  },
  { call: /\bosv-scanner\b/, command: 'osv-scanner -r .', sign: [/^osv-scanner\.toml$/] },
  { call: /\btrivy\b/, command: 'trivy fs .', sign: [/^(trivy\.yaml|\.trivyignore)$/] },
  ...[
    'cargo audit',
    'govulncheck',
    'gosec',
    'audit-ci',
    'snyk (code )?test',
    'safety (check|scan)',
    'zizmor',
  ].map((name) => ({ call: new RegExp(`\\b${name}\\b`) })),
];
// A reviewer's scan changes no file, installs nothing and reports to no service.
const DOES_MORE =
  /\b(fix|autofix|install|add|get|update|tidy|monitor|upload|docker|curl|wget)\b|\b(npm|semgrep) ci\b|\s(-o|--output|--report-path)\b|(?<!2)>(?!\s*\/dev\/null)/;

/** The repo's own scripts that scan, then the scans of its CI, then the scanners that it has. */
export function securityChecks(repo: Repo): Candidate[] {
  const candidates = new Map<string, Candidate>();
  const covered = new Set<string>();
  const offer = (command: string, folder: Folder, reason: string): void => {
    const { text } = traceEffects(command, folder);
    const called = SCANNERS.filter(({ call }) => call.test(text));
    if (called.length === 0 || DOES_MORE.test(text) || !onlyChecks(command, folder)) return;
    const value = fromRoot(command, folder);
    const scans = called.map(({ call }) => `${folder.path} ${call}`);
    const selected = scans.some((scan) => !covered.has(scan));
    if (!candidates.has(value)) candidates.set(value, { value, reason, selected });
    for (const scan of scans) covered.add(scan);
  };

  const paths = repo.folders().filter((path) => path.split('/').length <= MAX_DEPTH);
  const folders = paths.map((path) => new Folder(repo, path));
  for (const folder of folders) {
    for (const { command, body, runner } of tasksIn(folder)) {
      if (runner !== 'shell' && onlyScans(body)) offer(command, folder, 'a script that scans');
    }
  }
  for (const { line, folder } of workflowLines(repo)) {
    if (onlyScans(line)) offer(line, folder, 'CI runs it');
  }
  for (const folder of folders) {
    for (const { command, sign, isPython } of SCANNERS) {
      const file = sign && findSign(folder, ...sign);
      const prefix = file && isPython ? pythonPrefix(folder) : '';
      if (file) offer(prefix + command, folder, pathIn(folder.path, file));
    }
  }
  const all = [...candidates.values()].sort((a, b) => Number(b.selected) - Number(a.selected));
  return all.slice(0, MAX_CANDIDATES);
}

/** A script that also builds or tests does too much to be allowed for its scan. */
function onlyScans(script: string): boolean {
  const commands = withoutRemarks(script).split(/&&|;|\n/);
  const working = commands.filter((command) => /\w/.test(command));
  const scans = (command: string): boolean => SCANNERS.some(({ call }) => call.test(command));
  return working.length > 0 && working.every(scans);
}

function findSign(folder: Folder, name: RegExp, text?: RegExp): string | undefined {
  return folder.find(name).find((file) => !text || folder.mentions(text, file));
}
