import fs from 'node:fs';
import path from 'node:path';
import { isFolder } from '../project.ts';
import type { Arg } from '../types.ts';
import type { Runner } from './runner.ts';
import { pytestSearch } from './searches.ts';

const WARNING_FILTER = /^(ignore|error|default|always)(::\w+)?$/;
/** Other environments and sessions may format, build or release. */
const TEST_ENVIRONMENTS = /^((py(py)?[\d.]*|\d\.\d+|unit|tests?)(-[a-z]*[\d.]+)*(,|$))+$/;

const PYTEST: Runner = {
  start: /^(pytest|py\.test)( |$)/,
  family: 'python',
  options: `-q -v -x -s -l -k= -m= -r= -n= -p= -o= -W= --quiet --verbose --exitfirst --maxfail= --tb=
    --lf --ff --nf --sw --last-failed --failed-first --new-first --stepwise --co --collect-only
    --deselect= --ignore= --ignore-glob= --no-header --no-summary --disable-warnings --showlocals
    --disable-pytest-warnings --full-trace --durations= --durations-min= --color= --capture=
    --show-capture= --log-level= --log-cli-level= --no-cov --timeout= --numprocesses= --dist=
    --reruns= --runxfail --strict-markers --setup-show --fixtures --markers --override-ini=
    --continue-on-collection-errors --import-mode= --asyncio-mode= --reuse-db --timeout-method=
    --cov= --cov-branch --cov-fail-under= --cov-report= --spec --benchmark-skip
    --benchmark-disable --randomly-seed=`,
  optionalValues: /^--cov$/,
  values: {
    '--cov': { test: isCoverageSource },
    '--cov-report': /^(term(-missing)?(:skip-covered)?)?$/,
    '-p': /^no:[\w-]+$/,
    '-o': /^(addopts=|log_cli=\w+)$/,
    '--override-ini': /^(addopts=|log_cli=\w+)$/,
    '-W': WARNING_FILTER,
  },
  listOptions: /^--debug$/,
  operands: 'files',
  selector: /::.*/s,
  search: pytestSearch,
  example: "tests/test_a.py -k 'name'",
};

export const PYTHON_RUNNERS: Runner[] = [
  PYTEST,
  {
    start: /^unittest( discover)?( |$)/,
    family: 'python',
    options: `-v -q -f -b -k= -s= -t= -p= --verbose --quiet --failfast --buffer --locals --durations=
      --start-directory= --top-level-directory= --pattern=`,
    // Discovery imports every file that the pattern matches, and a start that is no folder.
    values: {
      '-p': /^test_?[\w*]*\.py$/,
      '--pattern': /^test_?[\w*]*\.py$/,
      '-s': /\/|^(\.|tests?)$/,
      '--start-directory': /\/|^(\.|tests?)$/,
    },
    pathOptions: ['-s', '-t', '--start-directory', '--top-level-directory'],
    operands: 'modules',
    // After `discover`, an operand is the folder to search.
    example: (command) =>
      `${command}${/ discover\b/.test(command) ? '' : ' tests.test_a'} -k 'name'`,
  },
  {
    start: /^manage\.py test( |$)/,
    family: 'python',
    options:
      '-v= -k= -b --verbosity= --failfast --keepdb --buffer --parallel= --tag= --exclude-tag=',
    operands: 'modules',
    example: "app.tests.test_a -k 'name'",
  },
  {
    start: /^tox( run| r)?( |$)/,
    family: 'python',
    options: '-e= -q -v --quiet --verbose --skip-missing-interpreters?',
    values: { '-e': TEST_ENVIRONMENTS },
    operands: 'none',
    passesTo: toxTarget,
    example: (command, folder) =>
      toxTarget(folder, []) && `${command} -- tests/test_a.py -k 'name'`,
  },
  {
    start: /^nox( |$)/,
    family: 'python',
    options: `-s= -p= -r -R -x -v --session= --sessions= --python= --reuse-existing-virtualenvs
      --no-install --stop-on-first-error --verbose`,
    values: {
      '-s': TEST_ENVIRONMENTS,
      '--session': TEST_ENVIRONMENTS,
      '--sessions': TEST_ENVIRONMENTS,
      '-p': /^[\d.]+$/,
      '--python': /^[\d.]+$/,
    },
    operands: 'none',
    example: '',
  },
];

/** For a dotted name, coverage imports all that comes before the last dot: packages, at most. */
function isCoverageSource(value: string, folder: string): boolean {
  if (/^(\.|(\.\/)?[\w/-]+)$/.test(value)) return true;
  if (!/^\w+(\.\w+)+$/.test(value)) return false;
  const parents = value.split('.').slice(0, -1);
  const roots = ['', 'src', 'lib'].map((name) => path.join(folder, name));
  const isModule = (root: string): boolean =>
    parents.some((_, end) => fs.existsSync(`${path.join(root, ...parents.slice(0, end + 1))}.py`));
  return roots.some((root) => isFolder(path.join(root, ...parents))) && !roots.some(isModule);
}

/**
 * tox puts its arguments wherever `{posargs}` stands, so each such line that could run must be
 * pytest.
 */
function toxTarget(folder: string, before: Arg[]): Runner | undefined {
  const file = path.join(folder, 'tox.ini');
  if (!fs.existsSync(file)) return undefined;
  const environments = before.flatMap((arg, index) =>
    before[index - 1]?.text === '-e' ? arg.text.split(',') : [],
  );
  const couldRun = (section: string): boolean => {
    const name = /^\[testenv:([\w.-]+)\]/.exec(section)?.[1];
    return name === undefined || environments.length === 0 || environments.includes(name);
  };
  const sections = fs.readFileSync(file, 'utf8').split(/^(?=\[)/m);
  const text = sections
    .filter(couldRun)
    .join('')
    .replace(/\\\r?\n/g, ' ');
  const lines = text.split('\n').filter((line) => /\{posargs|\[\]|\{\[testenv:/.test(line));
  const pytestLine = /^\s*(commands\s*=\s*)?((python3?|\{env_?python\}|coverage run) -m )?pytest /;
  return lines.length > 0 && lines.every((line) => pytestLine.test(line)) ? PYTEST : undefined;
}
