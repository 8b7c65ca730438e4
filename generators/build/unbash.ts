// Stands in for unbash in the bundle. The package ships that parser anyway, beside the guard, and
// most runs parse no shell command.
import type * as unbash from 'unbash';
import { packagePath } from '../shared/paths.ts';

let parser: typeof unbash | undefined;

export const parse: typeof unbash.parse = (...args) => {
  parser ??= require(packagePath('dist/guard/unbash.cjs')) as typeof unbash;
  return parser.parse(...args);
};
