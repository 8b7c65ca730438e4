// Usage: npm run settings
// Writes generators/claude/settings-shapes.json. The Agent SDK's typings give each setting's shape.
// They leave out limits on numbers, and which mistakes Claude Code forgives, so every fault is then
// tried on each supported version.
import { createRequire } from 'node:module';
import fs from 'fs-extra';
import { withScratchSpace } from '../../generators/claude/probe/scratch-space.ts';
import { askAboutSettings } from '../../generators/claude/probe/settings.ts';
import { packagePath } from '../../generators/shared/paths.ts';
import { CLAUDES } from '../support/claude.ts';
import { samplesOf, settingsWith, shapesInTypings } from './settings-samples.ts';

/** Marks the trials that Claude Code rejects. One file holds a trial of each top-level key. */
async function tryAll(space, claude, trials) {
  const files = [];
  for (const trial of trials) {
    const [key] = trial.path;
    const file = files.find((each) => !each.has(key)) ?? files[files.push(new Map()) - 1];
    file.set(key, trial);
  }
  while (files.length > 0) {
    const batch = files.splice(0, 3).map((file) => [...file.values()]);
    const settings = batch.map((each) => Object.assign({}, ...each.map(({ values }) => values)));
    const answer = await askAboutSettings({ space, path: claude.path }, settings);
    for (const [index, fileTrials] of batch.entries()) {
      for (const trial of fileTrials) {
        const errors = answer[index].filter(({ path }) => path[0] === trial.path[0]);
        trial.isRejected = errors.length > 0;
        trial.isNamed = errors.some(({ path }) => path.join() === trial.path.join());
      }
    }
  }
}

/** A fault is fatal if all of its samples are rejected, and not for the values around them. */
async function fatalFaults(space, claude, shapes) {
  const trials = [...shapes].flatMap(([pattern, shape]) =>
    samplesOf(shape).map(([fault, value]) => ({
      pattern,
      fault,
      ...settingsWith(shapes, pattern, value),
    })),
  );
  await tryAll(space, claude, trials);
  const fatal = new Map();
  for (const pattern of shapes.keys()) {
    const own = trials.filter((trial) => trial.pattern === pattern);
    const acceptsValid = own.some(({ fault, isRejected }) => fault === 'none' && !isRejected);
    const counts = (trial) => (acceptsValid ? trial.isRejected : trial.isNamed);
    const faults = new Set(own.map(({ fault }) => fault).filter((fault) => fault !== 'none'));
    const isFatal = (fault) => own.filter((trial) => trial.fault === fault).every(counts);
    fatal.set(pattern, [...faults].filter(isFatal));
  }
  return fatal;
}

const shapes = shapesInTypings(createRequire(packagePath('test/tools/package.json')));
const byVersion = [];
await withScratchSpace({}, async (space) => {
  for (const claude of CLAUDES) {
    byVersion.push([claude.version, await fatalFaults(space, claude, shapes)]);
  }
});

const [, newest] = byVersion.pop();
const rows = [...shapes].map(([pattern, { types, values }]) => {
  const fatal = newest.get(pattern);
  const differing = byVersion
    .map(([version, faults]) => [version, faults.get(pattern)])
    .filter(([, faults]) => faults.join() !== fatal.join());
  const older = differing.length > 0 ? Object.fromEntries(differing) : undefined;
  return `  ${JSON.stringify(pattern)}: ${JSON.stringify({ types, values, fatal, older })}`;
});
fs.writeFileSync(
  packagePath('generators/claude/settings-shapes.json'),
  `{\n${rows.join(',\n')}\n}\n`,
);
