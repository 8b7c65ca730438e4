import { eventDefect } from './hook-shape.ts';
import { behaviourOf } from './versions.ts';
import { isMap } from './yaml.ts';

export interface SettingsDefect {
  /** The keys that lead to the bad value. */
  path: string[];
  problem: string;
}

const SHAPES: [path: string[], shape: string, fits: (value: unknown) => boolean][] = [
  [['model'], 'text', (value) => typeof value === 'string'],
  [['env'], 'an object', isMap],
  [['permissions'], 'an object', isMap],
  [['permissions', 'allow'], 'a list', Array.isArray],
  [['permissions', 'ask'], 'a list', Array.isArray],
  [['permissions', 'deny'], 'a list', Array.isArray],
  [['hooks'], 'an object', isMap],
];

/** One bad value makes Claude Code skip a whole settings file, with our entry. These are the ones edited by hand. */
export function settingsDefect(settings: unknown): SettingsDefect | undefined {
  const at = (path: string[]): unknown =>
    path.reduce((value, key) => (isMap(value) ? value[key] : undefined), settings);
  if (!isMap(settings)) return { path: [], problem: 'settings must be a JSON object' };
  const misfit = SHAPES.find(([path, , fits]) => at(path) !== undefined && !fits(at(path)));
  if (misfit) return { path: misfit[0], problem: `"${misfit[0].join('.')}" must be ${misfit[1]}` };
  const path = ['hooks', 'PreToolUse'];
  const problem =
    at(path) === undefined ? undefined : eventDefect('PreToolUse', at(path), behaviourOf());
  return problem === undefined ? undefined : { path, problem };
}
