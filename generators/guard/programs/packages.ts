import { quoted, refuse } from '../refusal.ts';
import { exactText } from '../shell/args.ts';
import type { Call, ProgramCheck } from '../types.ts';
import { hasOption, type Parsed, valuesOf } from './options.ts';
import { checkNoScriptNamed, checkOwnEnvironment } from './project-code.ts';
import { type Form, NO_OPERANDS, type Tool, withSubcommands } from './subcommands.ts';
import { refuseCommand } from './writers.ts';

/** A name with a version or range, or a field. A URL, a git address or a path could be built. */
const NPM_PACKAGE = /^(@[\w.-]+\/)?\w[\w.[\]-]*(@[\w.^~<>=*| -]+)?$/;
const PLAIN_NAME = /^\w[\w@.+-]*$/;
/** With a version, go would fetch the module from the host in its name. */
const GO_PACKAGE = /^[\w./~-]+$/;

const NPM_SCOPE = `-g -w= -ws --global --include-workspace-root --json --prefix= --silent
  --workspace= --workspaces`;
const NPM_TREE = `${NPM_SCOPE} -a -l -p --all --depth= --dev --link --long --omit=dev|optional|peer
  --package-lock-only --parseable --prod --production`;

const NPM: Tool = {
  example: 'npm ls --depth=0',
  globals: '-g --global --prefix= --silent',
  noClusters: true,
  forms: {
    'ls|list|ll|explain|why|outdated|query|pkg get': NPM_TREE,
    'view|info|show|v': { options: '--json --silent', operands: NPM_PACKAGE },
    'search|config get|config list': '--json --parseable --searchlimit=',
    'root|prefix': '-g --global',
    // An operand would be `fix`.
    audit: {
      options: '--audit-level=low|moderate|high|critical --json --omit=dev|optional --production',
      operands: NO_OPERANDS,
    },
    'run|run-script': { options: '--json', check: checkListsScripts },
  },
};

const PNPM_SCOPE = '-F= -g -r -w --filter= --global --recursive --workspace-root';

const PNPM: Tool = {
  example: 'pnpm list --depth=0',
  globals: PNPM_SCOPE,
  check: checkPnpmSelectors,
  noClusters: true,
  forms: {
    'ls|list|ll|why|outdated|licenses list': `${PNPM_SCOPE} -D -P --depth= --dev --format= --json
      --long --parseable --prod`,
    'view|info': { options: '--json', operands: NPM_PACKAGE },
    'root|bin|store path|config get|config list': '-g --global --json',
    audit: {
      options: '-D -P --audit-level=low|moderate|high|critical --dev --json --prod',
      operands: NO_OPERANDS,
    },
  },
};

const YARN: Tool = {
  example: 'yarn why react',
  noClusters: true,
  forms: {
    'why|info': { options: '-A -R --all --json --name-only --recursive', operands: NPM_PACKAGE },
    'workspaces list|workspaces info|config get': '-v --json --verbose',
    list: yarnClassicForm('list', '--depth= --json --pattern='),
    outdated: yarnClassicForm('outdated', '--json'),
  },
};

// For a subcommand that it lacks, bun runs the script of that name. Every version has `pm`.
const BUN: Tool = { example: 'bun pm ls', forms: { 'pm ls': '--all', 'pm bin': '-g' } };

const PIP_FORMS = {
  list: `-e -l -o -u -v --editable --exclude= --exclude-editable --format= --local --not-required
    --outdated --uptodate --user --verbose`,
  show: '-f -v --files --verbose',
  freeze: '-l --all --exclude-editable --local --user',
  check: '',
};

export const PIP: Tool = {
  example: 'pip list',
  forms: {
    ...PIP_FORMS,
    'index versions': { options: '--pre', operands: PLAIN_NAME },
    'config list': '',
  },
};

const UV: Tool = {
  example: 'uv pip list',
  check: (_parsed, call) => checkOwnEnvironment(call),
  forms: {
    'pip list': PIP_FORMS.list,
    'pip show': PIP_FORMS.show,
    'pip freeze|pip check|tool list|tool dir|python dir|cache dir': '',
    'pip tree': '-d= --depth= --invert --outdated --package=',
    'python list': '--all-versions --only-installed',
    tree: lockedForm(
      '-d= --all-groups --depth= --frozen --invert --no-dev --outdated --package=',
      ['--frozen'],
      'uv tree --frozen',
    ),
  },
};

const CARGO_PROJECT = `-F= -q --all-features --features= --frozen --locked --manifest-path=
  --no-default-features --offline --quiet`;

const CARGO: Tool = {
  example: 'cargo tree --locked',
  forms: {
    tree: lockedForm(
      `${CARGO_PROJECT} -d -e= -f= -i= -p= --depth= --duplicates --edges= --format= --invert=
        --no-dedupe --package= --prefix= --target=all --workspace`,
      ['--locked', '--frozen'],
      'cargo tree --locked',
    ),
    metadata: lockedForm(
      `${CARGO_PROJECT} --format-version= --no-deps`,
      ['--locked', '--frozen', '--no-deps'],
      'cargo metadata --no-deps --format-version 1',
    ),
    'locate-project': '--message-format= --workspace',
    'search|version': '--limit=',
  },
};

// Left out on purpose: `env -w` and -mod=mod write, and -export, -compiled and -toolexec build.
const GO: Tool = {
  example: 'go list ./...',
  noClusters: true,
  forms: {
    list: {
      options: '-deps -e -f= -find -json? -m -mod=readonly|vendor -tags= -test -u',
      operands: GO_PACKAGE,
    },
    doc: { options: '-all -c -cmd -short -src -u', operands: GO_PACKAGE },
    'mod graph|mod why': { options: '-m', operands: GO_PACKAGE },
    env: '-changed -json',
    version: '-m',
  },
};

const OTHER_MANAGERS: Record<string, Tool> = {
  apt: { example: 'apt list --installed', forms: { 'list|show': '--installed --upgradable' } },
  // An operand that is a path would be run as Ruby.
  brew: {
    example: 'brew list --versions',
    forms: {
      'list|ls|info|leaves': {
        options: '-1 --cask --formula --json? --versions',
        operands: /^(?!.*\.(rb|json)$)\w[\w@.+-]*$/,
      },
    },
  },
  conda: { example: 'conda list', forms: { 'list|info|env list': '-n= --envs --json --name=' } },
  gem: { example: 'gem list', forms: { 'list|which|env': '-e -i -l --exact --installed --local' } },
  pyenv: { example: 'pyenv versions', forms: { 'version|versions|which': '--bare' } },
  rustup: {
    example: 'rustup toolchain list',
    forms: { 'toolchain list|target list|component list': '--installed' },
  },
};

const MANAGERS: Record<string, Tool> = {
  ...OTHER_MANAGERS,
  bun: BUN,
  cargo: CARGO,
  go: GO,
  npm: NPM,
  pip: PIP,
  pip3: PIP,
  pnpm: PNPM,
  uv: UV,
  yarn: YARN,
};

/** The questions that package managers answer without changing or running the project. */
export const PACKAGE_MANAGERS: Record<string, ProgramCheck> = Object.fromEntries(
  Object.entries(MANAGERS).map(([name, tool]) => [name, withSubcommands(name, tool)]),
);

/** A subcommand that brings the lockfile up to date first, unless it is given one of `guards`. */
function lockedForm(options: string, guards: string[], example: string): Form {
  return {
    options,
    check: (parsed) => {
      if (!hasOption(parsed, ...guards))
        refuse(
          'this command may update the lockfile before it answers',
          `Use a form such as: ${example}`,
        );
    },
  };
}

/** pnpm hands what stands in brackets to git, even `--output=x`. */
function checkPnpmSelectors(parsed: Parsed): void {
  const selectors = valuesOf(parsed, '-F', '--filter').map(exactText);
  const byChange = selectors.find((selector) => selector.includes('['));
  if (byChange)
    refuse(
      `pnpm passes the brackets of ${quoted(byChange)} to git, where they could write a file`,
      'Use a form such as: pnpm --filter web list',
    );
}

/** With no script named, `npm run` lists them. */
function checkListsScripts({ operands }: Parsed, call: Call): void {
  if (operands.length > 0) refuseCommand(call);
}

function yarnClassicForm(name: string, options: string): Form {
  return { options, check: (_parsed, call) => checkNoScriptNamed(name, call) };
}
