import { traceEffects } from '../../repo/effects.ts';
import { Folder } from '../../repo/folder.ts';
import { pathIn, type Repo } from '../../repo/repo.ts';
import { tasksIn } from '../../repo/tasks.ts';
import { shellWord } from '../../shared/terminal/command-line.ts';
import { mapAt } from '../../shared/values.ts';
import { fromRoot, onlyChecks } from './commands/candidate.ts';
import type { Candidate } from './detector.ts';

interface Checker {
  program: string;
  config: RegExp;
  /** The npm package that brings the program, if one does. */
  npmPackage?: string;
  /** What it is given below the content's folder, if not the folder itself. */
  glob?: string;
}

const CHECKERS: Checker[] = [
  { program: 'vale', config: /^[._]?vale\.ini$/ },
  {
    program: 'markdownlint-cli2',
    config: /^\.markdownlint-cli2\./,
    npmPackage: 'markdownlint-cli2',
    glob: '**/*.md',
  },
  { program: 'markdownlint', config: /^\.markdownlint(rc|\.\w+)$/, npmPackage: 'markdownlint-cli' },
  { program: 'cspell', config: /^\.?cspell(\.config)?\.\w+$/i, npmPackage: 'cspell', glob: '**' },
  { program: 'textlint', config: /^\.textlintrc/, npmPackage: 'textlint' },
  { program: 'alex', config: /^\.alexrc/, npmPackage: 'alex' },
  { program: 'codespell', config: /^\.codespellrc$/ },
  { program: 'typos', config: /^[._]?typos\.toml$/ },
  { program: 'lychee', config: /^\.?lychee\.toml$/ },
];
const EDITORIAL_PROGRAM = new RegExp(
  `(?<![\\w.-])(${CHECKERS.map(({ program }) => program).join('|')}|remark|write-good|proselint|markdown-link-check|linkinator)(?![\\w./-])`,
  'g',
);
const OTHER_WORK =
  /\b(eslint|tsc|jest|vitest|pytest|stylelint|biome|install|ci)\b|\bremark\b.* (-o|--output)\b|\bvale sync\b|\b(codespell|typos)\b.* (-w|--write-changes)\b/;

/**
 * The repo's own scripts that run editorial checkers, then the configured checkers that no script
 * runs.
 */
export function contentChecks(repo: Repo, contentFolder: string): Candidate[] {
  const candidates: Candidate[] = [];
  const covered = new Set<string>();
  const add = (command: string, folder: Folder, programs: string[], reason: string): void => {
    if (!onlyChecks(command, folder)) return;
    const selected = programs.some((program) => !covered.has(program));
    candidates.push({ value: fromRoot(command, folder), reason, selected });
    for (const program of programs) covered.add(program);
  };

  const isInRepo = repo.folders().includes(contentFolder);
  const folders = new Folder(repo, isInRepo ? contentFolder : '').upward().reverse();
  for (const folder of folders) {
    // Shell scripts are left out: allowing one would allow all else that it does.
    for (const { command, body } of tasksIn(folder).filter(({ runner }) => runner !== 'shell')) {
      const programs = [...new Set(body.match(EDITORIAL_PROGRAM))];
      if (programs.length === 0 || OTHER_WORK.test(traceEffects(command, folder).text)) continue;
      add(command, folder, programs.map(familyOf), `runs ${programs.join(', ')}`);
    }
  }
  for (const folder of folders) {
    const target = isInRepo
      ? contentFolder.slice(folder.path.length).replace(/^\//, '')
      : contentFolder;
    for (const checker of CHECKERS) {
      const [config] = folder.find(checker.config);
      const family = familyOf(checker.program);
      if (config && !covered.has(family)) {
        add(commandFor(checker, folder, target), folder, [family], pathIn(folder.path, config));
      }
    }
  }
  return candidates;
}

/** The two markdownlint programs share their rules and configuration. */
function familyOf(program: string): string {
  return program.replace(/-cli2$/, '');
}

function commandFor(configured: Checker, folder: Folder, target: string): string {
  const manifest = folder.json('package.json');
  const packages = { ...mapAt(manifest, 'dependencies'), ...mapAt(manifest, 'devDependencies') };
  const installed = CHECKERS.find(
    ({ program, npmPackage }) =>
      familyOf(program) === familyOf(configured.program) && npmPackage && npmPackage in packages,
  );
  const { program, glob } = installed ?? configured;
  // npx would download a package that the project does not have.
  const launcher = installed ? 'npx ' : '';
  return `${launcher}${program} ${shellWord(glob ? pathIn(target, glob) : target || '.')}`;
}
