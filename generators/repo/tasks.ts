import { posix } from 'node:path';
import { cached, mapAt, splitAtSpaces, stringsAt } from '../shared/values.ts';
import type { Folder } from './folder.ts';
import { findManager, pythonPrefix, scriptCommand } from './managers.ts';
import { pathIn } from './repo.ts';

/** A named job that a project defines: a script, a target, a recipe or a session. */
export interface Task {
  runner: string;
  name: string;
  /** Runs it, in its own folder. */
  command: string;
  /** The lines that it runs. */
  body: string;
  /** Tasks of the same runner that run with it. */
  needs: string[];
}

type TaskReader = (folder: Folder) => Omit<Task, 'runner'>[];

const READERS: Record<string, TaskReader> = {
  package: packageScripts,
  make: makeTargets,
  just: justRecipes,
  task: taskfileTasks,
  composer: composerScripts,
  deno: denoTasks,
  tox: toxEnvironments,
  nox: noxSessions,
  shell: shellScripts,
};

/** As in `echo "no tests" && exit 1`. */
const PLACEHOLDER_SCRIPT = /^(echo\b[^&|;]*|exit \d|true)( *(&&|;) *exit \d)?$/;
/** The targets, the rest of their line, and the recipe with its comments and conditionals. */
const MAKE_RULE =
  /^(\w[^:=#\n]*)::?(?![:=])([^\n]*)((?:\n(?:\t.*|#.*|(?:ifn?eq|ifn?def|else|endif)\b.*|(?=\n)))*)/gm;
/** The name, its parameters, the recipes that it needs, and the indented body. */
const JUST_RECIPE = /^@?([\w-]+)((?: [^:\n]*)?):(?!=)([^\n]*)((?:\n(?:[ \t].*|(?=\n)))*)/gm;

export function tasksIn(folder: Folder): Task[] {
  return folder.repo.remember(`tasks ${folder.path}`, () =>
    Object.entries(READERS)
      .flatMap(([runner, read]) => read(folder).map((task) => ({ runner, ...task })))
      .filter(({ name }) => /^\w[\w:./-]*$/.test(name)),
  );
}

export function findTask(folder: Folder, runner: string, name: string): Task | undefined {
  return tasksIn(folder).find((task) => task.runner === runner && task.name === name);
}

function packageScripts(folder: Folder): ReturnType<TaskReader> {
  if (!folder.has('package.json')) return [];
  const scripts = mapAt(folder.json('package.json'), 'scripts');
  const manager = findManager(folder);
  return Object.keys(scripts)
    .map((name) => ({
      name,
      command: scriptCommand(manager, name),
      body: stringsAt(scripts, name).join('\n').trim(),
      needs: [`pre${name}`, `post${name}`],
    }))
    .filter(({ body }) => body !== '' && !PLACEHOLDER_SCRIPT.test(body));
}

function makeTargets(folder: Folder): ReturnType<TaskReader> {
  const [file = ''] = folder.find(/^(GNUmakefile|[Mm]akefile)$/);
  const text = folder.text(file).replaceAll('\\\n', ' ');
  const targets = new Map<string, Omit<Task, 'runner'>>();
  for (const [, names = '', header = '', recipe = ''] of text.matchAll(MAKE_RULE)) {
    const [prerequisites = '', inline = ''] = header.replace(/#.*/, '').split(';');
    // `test: FLAGS = -v` sets a variable, and is no rule.
    if (prerequisites.includes('=')) continue;
    // A target may have several rules, which add up.
    for (const name of splitAtSpaces(names)) {
      const target = cached(targets, name, () => ({
        name,
        command: `make ${name}`,
        body: '',
        needs: [] as string[],
      }));
      target.body += `${inline}${recipe}\n`;
      target.needs.push(...splitAtSpaces(prerequisites));
    }
  }
  return [...targets.values()];
}

function justRecipes(folder: Folder): ReturnType<TaskReader> {
  const [file = ''] = folder.find(/^\.?justfile$/i);
  const recipes = folder.text(file).matchAll(JUST_RECIPE);
  return [...recipes].flatMap(([, name = '', parameters = '', needs = '', body = '']) => {
    const bare = parameters.replace(/"[^"]*"|'[^']*'/g, '');
    const needsArgument = splitAtSpaces(bare).some((word) => !/^\*|=/.test(word));
    if (needsArgument) return [];
    const called = needs.replace(/#.*/, '').match(/[\w-]+/g) ?? [];
    return [{ name, command: `just ${name}`, body, needs: called }];
  });
}

function taskfileTasks(folder: Folder): ReturnType<TaskReader> {
  const [file] = folder.find(/^taskfile(\.dist)?\.ya?ml$/i);
  if (!file) return [];
  return Object.entries(mapAt(folder.yaml(file), 'tasks')).map(([name, task]) => {
    const { cmd, cmds, deps } = mapAt(task);
    const steps = [cmd ?? cmds ?? task].flat();
    const lines = steps.flatMap((step) => [...stringsAt(step), ...stringsAt(step, 'cmd')]);
    const called = [...steps, deps].flat().flatMap((step) => stringsAt(step, 'task'));
    return {
      name,
      command: `task ${name}`,
      body: lines.join('\n'),
      needs: [...stringsAt(deps), ...called],
    };
  });
}

function composerScripts(folder: Folder): ReturnType<TaskReader> {
  const scripts = mapAt(folder.json('composer.json'), 'scripts');
  return Object.keys(scripts).map((name) => {
    const body = stringsAt(scripts, name).join('\n');
    const needs = [...body.matchAll(/^@(\S+)/gm)].map(([, other = '']) => other);
    return { name, command: `composer ${name}`, body, needs };
  });
}

function denoTasks(folder: Folder): ReturnType<TaskReader> {
  const [file = ''] = folder.find(/^deno\.jsonc?$/);
  return Object.entries(mapAt(folder.json(file), 'tasks')).map(([name, task]) => ({
    name,
    command: `deno task ${name}`,
    body: [...stringsAt(task), ...stringsAt(task, 'command')].join('\n'),
    needs: stringsAt(task, 'dependencies'),
  }));
}

/**
 * Plain `tox`, which runs the environments of the envlist, is the task "test".
 * `tox -e py` runs only the tests, with the Python at hand.
 */
function toxEnvironments(folder: Folder): ReturnType<TaskReader> {
  const bodies = new Map<string, string>();
  const ini = folder.text('tox.ini');
  for (const [, name = '', body = ''] of ini.matchAll(/^\[testenv:?(.*)\]((?:\n(?!\[).*)*)/gm)) {
    bodies.set(name, /^commands\b.*(\n[ \t].*)*/m.exec(body)?.[0] ?? '');
  }
  const listed: string[] = /^env_?list\b.*(\n[ \t].*)*/m.exec(ini)?.[0].match(/[\w-]+/g) ?? [];

  const toml = folder.has('tox.toml')
    ? folder.toml('tox.toml')
    : mapAt(folder.toml('pyproject.toml'), 'tool', 'tox');
  if (Object.keys(toml).length > 0) {
    bodies.set('', stringsAt(toml, 'env_run_base', 'commands').join(' '));
  }
  for (const [name, environment] of Object.entries(mapAt(toml, 'env'))) {
    bodies.set(name, stringsAt(environment, 'commands').join(' '));
  }
  listed.push(...stringsAt(toml, 'env_list'));

  return [...bodies].flatMap(([name, body]) => {
    if (name !== '') return [{ name, command: `tox -e ${name}`, body, needs: [] }];
    return [
      { name: 'test', command: 'tox', body, needs: listed },
      { name: 'test-py', command: 'tox -e py', body, needs: [] },
    ];
  });
}

function noxSessions(folder: Folder): ReturnType<TaskReader> {
  const sessions = folder
    .text('noxfile.py')
    .split(/^@(?:nox\.)?session\b/m)
    .slice(1);
  return sessions.map((text) => {
    const [, decorator = '', defined = '', body = ''] =
      /^([\s\S]*?)^def (\w+).*((?:\n(?:[ \t)].*|(?=\n)))*)/m.exec(text) ?? [];
    const name = /\bname=["']([^"']+)/.exec(decorator)?.[1] ?? defined;
    const prefix = folder.mentions(/\bnox\b/, 'pyproject.toml') ? pythonPrefix(folder) : '';
    // session.run("twine", "upload") is then read like a command line.
    return {
      name,
      command: `${prefix}nox -s ${name}`,
      body: body.replace(/["',]/g, ''),
      needs: [],
    };
  });
}

/** The shell scripts at the repo root and in its usual folders for them, named by their paths. */
function shellScripts({ repo, path }: Folder): ReturnType<TaskReader> {
  if (path !== '') return [];
  const files = ['scripts', 'script', 'bin', ''].flatMap((folder) =>
    repo.names(folder).map((name) => pathIn(folder, name)),
  );
  const scripts = files
    .filter((file) => /^[^.]+(\.sh)?$/.test(file))
    .map((name) => ({ name, body: repo.text(name) }))
    .filter(({ body }) => /^#!.*\b(ba)?sh\b/.test(body));
  const names = scripts.map(({ name }) => name);
  return scripts.map(({ name, body }) => {
    const direct = name.includes('/') ? name : `./${name}`;
    const needs = names.filter((other) => body.includes(`/${posix.basename(other)}`));
    return { name, command: repo.isExecutable(name) ? direct : `bash ${name}`, body, needs };
  });
}
