// Reads as much of a Makefile or a justfile as shows what a target runs.

import path from 'node:path';
import { readSmallFile } from '../paths/disk.ts';
import { hasOption, valuesOf } from '../programs/options.ts';
import { foldersUpFrom } from '../project.ts';
import { exactArg } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { splitOptions } from './options.ts';
import { texts } from './tables.ts';
import type { Started } from './types.ts';
import { UNKNOWN_VALUE } from './values.ts';

const MAX_EXPANSIONS = 5;
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
const JUSTFILES = ['justfile', 'Justfile', '.justfile'];
/** Its targets, the rest of their line, and the lines below: indented, blank or conditional. */
const RULE = /^@?([\w./-][^:\n]*?)::?(?!=)(.*)((?:\n(?:[ \t].*|#.*|if.*|else|endif|(?=\n)))*)/gm;

interface Recipe {
  needs: string[];
  lines: string[];
}

/** The lines that the given targets run, with those of the targets that they need. */
export function findRecipes(program: string, args: Arg[], from: string): Started[] {
  const parsed = splitOptions(args, '-C -f --directory --file --justfile');
  if (hasOption(parsed, '-n', '--dry-run', '--list', '--version')) return [];
  const isJust = program === 'just';
  const start = path.resolve(from, ...texts(valuesOf(parsed, '-C', '--directory')));
  const given = texts(valuesOf(parsed, '-f', '--file', '--justfile'));
  const names = [...given, ...(isJust ? JUSTFILES : MAKEFILES)];
  const file = (isJust ? foldersUpFrom(start) : [start])
    .flatMap((folder) => names.map((name) => path.resolve(folder, name)))
    .find((candidate) => readSmallFile(candidate) !== undefined);
  if (file === undefined) return [];

  const text = (readSmallFile(file) ?? '').replaceAll('\\\n', ' ');
  const rules = readRules(text);
  const wanted = new Set(texts(parsed.operands).filter((word) => !word.includes('=')));
  if (wanted.size === 0) wanted.add(defaultTarget(text, rules));
  const folder = isJust ? path.dirname(file) : start;
  const started: Started[] = [];
  for (const name of wanted) {
    const { needs = [], lines = [] } = rules.get(name) ?? {};
    for (const need of needs) wanted.add(need);
    const scripts = lines.map((line) => (isJust ? justLine(line) : makeLine(line, text)));
    started.push(...scripts.map((script) => ({ code: exactArg(script), folder, name })));
  }
  return started;
}

function defaultTarget(text: string, rules: Map<string, Recipe>): string {
  const first = [...rules.keys()].find((name) => !name.startsWith('.'));
  return /^\.DEFAULT_GOAL\W+(\S+)/m.exec(text)?.[1] ?? first ?? '';
}

function readRules(text: string): Map<string, Recipe> {
  const rules = new Map<string, Recipe>();
  for (const [, targets = '', head = '', body = ''] of text.matchAll(RULE)) {
    const isAssignment = /^\w+\s*[?+]?=/.test(targets);
    if (isAssignment) continue;
    const [needs = '', ...inline] = head.replace(/#.*/, '').split(';');
    const lines = [inline.join(';'), ...(body.match(/^[ \t].*/gm) ?? [])];
    for (const target of targets.trim().split(/\s+/)) {
      const recipe = rules.get(target) ?? { needs: [], lines: [] };
      recipe.needs.push(...(needs.match(/[\w./-]+/g) ?? []));
      recipe.lines.push(...lines.map((line) => line.replace(/^[\s@+-]+/, '')).filter(Boolean));
      rules.set(target, recipe);
    }
  }
  return rules;
}

function justLine(line: string): string {
  return line.replace(/\{\{.*?\}\}/g, () => UNKNOWN_VALUE);
}

/** Puts in the variables that the file plainly sets. Any other reference is an unknown value. */
function makeLine(line: string, makefile: string): string {
  const expand = (reference: string, name: string | undefined): string => {
    if (name === undefined) return reference;
    const assignment = new RegExp(`^${name}[ \\t]*[:?]*=([^#\\n]*)`, 'm').exec(makefile);
    return name === 'MAKE' ? 'make' : (assignment?.[1]?.trim() ?? reference);
  };
  let text = line;
  for (let round = 0; round < MAX_EXPANSIONS; round++) {
    text = text.replace(/\$\$|\$[({](\w+)[)}]/g, expand);
  }
  const reference = /\$\$|\$\((?:[^()]|\([^()]*\))*\)|\$\{[^}]*\}|\$./g;
  return text.replace(reference, (found) => (found === '$$' ? '$' : UNKNOWN_VALUE));
}
