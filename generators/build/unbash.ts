// Stands in for unbash in the bundle, and loads it on first use: most runs parse no shell command.
import type * as unbash from 'unbash';
import { packagePath } from '../shared/paths.ts';

let parser: typeof unbash | undefined;

export const parse: typeof unbash.parse = (...args) => {
  parser ??= require(packagePath('dist/library.unbash.cjs')) as typeof unbash;
  return parser.parse(...args);
};
