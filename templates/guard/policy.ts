import fs from 'node:fs';
import type { Policy } from '../../generators/wiring/files.ts';
import { allowProblem } from './allow.ts';
import { GUARD_KINDS } from './kinds.ts';
import { quoted, refuse } from './refusal.ts';

const MEND_POLICY = 'Every call is refused until the user mends that file. Stop and tell them.';

/** Users edit this file, so any mistake in it is named, and nothing runs on a guess. */
export function readPolicy(file: string): Policy {
  if (!fs.existsSync(file)) refuse(`the policy ${file} is missing`, MEND_POLICY);
  let data: Policy;
  try {
    data = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(fs.readFileSync(file)));
  } catch (error) {
    refuse(
      `the policy ${file} cannot be read as UTF-8 JSON (${(error as Error).message})`,
      MEND_POLICY,
    );
  }
  const problem = policyProblem(data);
  if (problem) refuse(`in the policy ${file}, ${problem}`, MEND_POLICY);
  return { ...data, allow: data.allow ?? [] };
}

/** Why the guard would not accept this parsed policy file, if it would not. */
export function policyProblem(data: unknown): string | undefined {
  if (typeof data !== 'object' || data === null || Array.isArray(data))
    return 'the top level must be an object';
  const { version, kind, allow = [], ...others } = data as Policy;
  const [unknownKey] = Object.keys(others);
  if (unknownKey !== undefined)
    return `the key ${quoted(unknownKey)} is not one of version, kind and allow`;
  if (version !== 1) return '"version" must be 1';
  if (!GUARD_KINDS.includes(kind)) return `"kind" must be one of ${GUARD_KINDS.join(', ')}`;
  if (!Array.isArray(allow) || allow.some((entry) => typeof entry !== 'string')) {
    return '"allow" must be a list of strings';
  }
  for (const entry of allow) {
    const problem = allowProblem(kind, entry);
    if (problem) return `the entry ${quoted(entry)} cannot work: ${problem}`;
  }
  return undefined;
}
