import fs from 'fs-extra';
import * as v from 'valibot';
import { Disk } from '../../shared/disk.ts';
import type { Values } from '../../shared/values.ts';
import { projectConfigFolder, userFolder } from '../folders.ts';
import { readJson, readSettings, type Settings, settingsFiles } from '../settings.ts';
import type { SettingsDefect } from '../settings-defect.ts';
import { type Claude, describeRun, type IdentifiedClaude, NoAnswer, runClaude } from './claude.ts';
import { newEmptyProject, newScratchHome } from './scratch-space.ts';

const ARGS = [
  '-p',
  '--verbose',
  '--input-format=stream-json',
  '--output-format=stream-json',
  '--strict-mcp-config',
];
const FILES_PER_RUN = 3;
const REQUEST = { type: 'control_request', request_id: '1', request: { subtype: 'get_settings' } };

/** Every supported version skips a file in which one of these is not a boolean. */
const SWITCHES = ['respectGitignore', 'spinnerTipsEnabled', 'disableAllHooks', 'fastMode'];

const errorSchema = v.object({ file: v.string(), path: v.string(), message: v.string() });
const answerSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ response: v.object({ response: v.object({ errors: v.array(errorSchema) }) }) }),
);

/** A project's settings, with the files that the real Claude Code skips marked as skipped. */
export async function confirmedSettings(claude: IdentifiedClaude, root: string): Promise<Settings> {
  const disk = new Disk();
  const config = userFolder(claude.space.outside);
  const files = readSettings(disk, root, config).files.filter(({ layer }) => layer !== 'managed');
  const paths = files.map(({ file }) => file);
  const confirmed = await askAboutFiles(claude, paths);
  return readSettings(disk, root, config, claude.version, confirmed);
}

/**
 * The values for which Claude Code skips each file, by path. Files that hold no JSON are left out.
 */
export async function askAboutFiles(
  claude: Claude,
  paths: string[],
): Promise<Map<string, SettingsDefect[]>> {
  const disk = new Disk();
  const files = paths.map((path) => readJson(disk, path));
  const pending = files.filter(({ values }) => Object.keys(values).length > 0);
  const byFile = new Map<string, SettingsDefect[]>();
  while (pending.length > 0) {
    const batch = pending.splice(0, FILES_PER_RUN);
    const settings = batch.map(({ values }) => values);
    const defects = await askAboutSettings(claude, settings);
    for (const [index, { file }] of batch.entries()) byFile.set(file, defects[index] ?? []);
  }
  return byFile;
}

/**
 * Asks Claude Code which values make it skip each of up to three settings files.
 * Settings can name programs, hosts and plugins. So each copy gets one more bad value, which keeps
 * all of it from taking effect, while Claude Code still lists every other mistake.
 */
export async function askAboutSettings(
  claude: Claude,
  settings: Values[],
): Promise<SettingsDefect[][]> {
  const { config, env } = newScratchHome(claude.space);
  const cwd = newEmptyProject(claude.space);
  const { shared, local } = settingsFiles(projectConfigFolder(cwd));
  const places = [shared, local, settingsFiles(config).shared];
  const copies = settings.map((values, index) => {
    const file = places[index] as string;
    const spoiled = SWITCHES.find((key) => !(key in values)) ?? (SWITCHES[0] as string);
    fs.outputJsonSync(file, { ...values, [spoiled]: 'spoiled' });
    return { file, spoiled };
  });

  const run = await runClaude(claude, ARGS, { cwd, env, input: `${JSON.stringify(REQUEST)}\n` });
  const answer = run.stdout.split('\n').find((line) => v.is(answerSchema, line));
  if (answer === undefined) throw new NoAnswer(describeRun(claude.path, run));
  const { errors } = v.parse(answerSchema, answer).response.response;
  return copies.map(({ file, spoiled }) =>
    errors
      .filter((error) => error.file === file && error.path !== spoiled)
      .map(({ path, message }) => ({
        path: path.split('.'),
        problem: `"${path}" is not valid (${message})`,
      })),
  );
}
