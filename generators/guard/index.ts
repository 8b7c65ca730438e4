// What the generators use of the guard. Importing it has no side effects.

export {
  allowProblem,
  denyEntryProblem,
  denyGlobProblem,
  editGlobProblem,
  runEntryProblem,
} from './allow.ts';
export { askGuard, type GuardRefusal, suggestFilters } from './ask.ts';
export { opensEverything } from './commands/breadth.ts';
export { entryText, exactEntry, parseEntry, type RunEntry } from './commands/entries.ts';
export { entryKey, policyText, presetOf, storedPolicy } from './describe.ts';
export type { GuardKind } from './kinds.ts';
export { expandBraces } from './paths/globs.ts';
export { memoryFolder } from './paths/memory.ts';
export { mayHoldSecrets } from './paths/sensitive.ts';
export {
  MEMORY_SCOPES,
  type MemoryScope,
  managesFiles,
  needsFormat3,
  type Policy,
  parsePolicy,
  presetPolicy,
  splitGlobs,
} from './policy.ts';
export { canChangeFiles } from './work/lists.ts';
