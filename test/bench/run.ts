// Usage: npm run bench [-- part...]
// Prints the tables of docs/benchmark.md, and fails if a target is missed.
import { cpus } from 'node:os';
import { packagePath } from '../../generators/shared/paths.ts';
import { installTools, npm } from '../support/install.ts';
import { check } from './check.ts';
import { rehearse } from './rehearse.ts';
import { install, startUp } from './start-up.ts';
import { rows } from './table.ts';
import { upkeep } from './upkeep.ts';
import { usage } from './usage.ts';

/** Each adds rows to the table, and may give a text to print below it. */
const PARTS = { 'start-up': startUp, check, upkeep, usage, rehearse, install };

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!names.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`The parts are: ${Object.keys(PARTS).join(', ')}.`);
  process.exit(2);
}

installTools(packagePath('test/tools'));
installTools(packagePath('test/bench'));
npm(['run', '--silent', 'build'], packagePath());

const texts = [];
for (const name of names) texts.push(await PARTS[name]());

const machine = `${cpus().length} cores of ${cpus()[0].model}, ${process.platform}, Node ${process.versions.node}.`;
const table = ['| Work | Measured | Result | Target |', '|---|---|---|---|', ...rows].join('\n');
console.log([machine, table, ...texts.filter(Boolean)].join('\n\n'));
