/**
 * Keeps a project's linters and formatters off the script, whatever their options are.
 * - Prettier can only ignore a statement, so the script becomes one block. With `@format` already
 *   there, `insertPragma` has nothing to add.
 * - ESLint reports a directive that hides nothing, so one rule is set that the file always breaks.
 */
export function asGuestFile(introduction: string, script: string): string {
  return `/** @format */
/* eslint-disable */
/* eslint max-lines: ["warn", 1] */
// biome-ignore-all lint: generated
// biome-ignore-all format: generated
// biome-ignore-all assist: generated
// cspell:disable

/*
${introduction}
*/

// prettier-ignore
{(function () {
${script.trimEnd()}
})();}
`;
}
