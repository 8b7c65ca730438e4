import { posix } from 'node:path';
import { allowProblem } from '../../templates/guard/allow.ts';
import type { HookSpec } from '../catalog/schema.ts';
import { builtinSource, readSourceFile } from '../catalog/sources/source.ts';
import type { TemplateFile } from '../catalog/template.ts';
import type { Fields } from '../claude/frontmatter.ts';
import { EDIT_TOOLS, SHELL_TOOLS, toolList } from '../claude/tools.ts';
import { HOOK_PATH, type HookRecord, type Overrides } from '../lock/lock.ts';
import { UsageError, UserError } from '../shared/errors.ts';
import { guardWiring, scriptWiring, type Wiring } from '../wiring/entries.ts';
import { isGuardKind, type Policy, policyFile } from '../wiring/files.ts';
import type { TargetKind } from '../wiring/target.ts';

const INTERPRETERS: Record<string, string> = {
  '.cjs': 'node',
  '.mjs': 'node',
  '.js': 'node',
  '.sh': 'bash',
  '.py': 'python3',
};

export interface HookRequest {
  name: string;
  fields: Fields;
  /** Rendered. */
  spec: HookSpec;
  hookFiles: TemplateFile[];
  overrides: Overrides;
  /** Where the entry's hook stands. */
  place: string;
}

export interface ResolvedHook {
  hook: HookRecord;
  files: Record<string, string>;
}

/** Settles the hook from the template, the flags and the tools, with the files that it needs. */
export function resolveHook(request: HookRequest): ResolvedHook | undefined {
  const { name, spec, overrides } = request;
  const kind = kindOf(request);
  const [commands, paths] = [overrides.allowCommands ?? [], overrides.allowPaths ?? []];
  if (commands.length > 0 && kind !== 'commands')
    throw misplaced('--allow-command', 'commands', kind);
  if (paths.length > 0 && kind !== 'paths') throw misplaced('--allow-path', 'paths', kind);
  if (kind === 'none') return undefined;

  const isTemplates = kind === spec.kind || (spec.kind === 'auto' && overrides.hook === undefined);
  const { allow = [], deny = [] } = (isTemplates && spec.examples) || {};
  // What the user lets through may be just what the template expects to see stopped.
  const examples = {
    allow: lines(allow),
    deny: commands.length + paths.length > 0 ? [] : lines(deny),
  };
  const files = isGuardKind(kind)
    ? {
        [policyFile(name)]: policyText({
          version: 1,
          kind,
          allow: allowed(kind, [...commands, ...paths], request),
        }),
      }
    : kind === 'stub'
      ? { [starterFile(name)]: readSourceFile(builtinSource(), 'templates/stub.cjs') ?? '' }
      : shippedFiles(request);
  return { hook: { kind, file: Object.keys(files)[0] ?? '', examples }, files };
}

export function starterFile(name: string): string {
  return `hooks/${name}.cjs`;
}

export function wiringOf(name: string, target: TargetKind, { kind, file }: HookRecord): Wiring {
  if (isGuardKind(kind)) return guardWiring(name, target, kind);
  return scriptWiring(name, target, INTERPRETERS[posix.extname(file)] ?? 'node', file);
}

export function policyText(policy: Policy): string {
  return `${JSON.stringify(policy, null, 2)}\n`;
}

/** Whether the allowlist gives any of these tools. What `memory` adds is for the agent's notes, and is left out. */
export function allowsAnyTool(fields: Fields, tools: string[]): boolean {
  const listed = fields.tools === undefined ? ['*'] : toolList(fields.tools);
  const denied = toolList(fields.disallowedTools);
  return tools.some(
    (tool) => (listed.includes(tool) || listed.includes('*')) && !denied.includes(tool),
  );
}

function kindOf({ fields, spec, overrides }: HookRequest): HookRecord['kind'] {
  if (overrides.hook) return overrides.hook;
  const { kind = 'none' } = spec;
  const isOpen = kind === 'auto' || kind === 'read-only' || kind === 'none';
  if (isOpen && overrides.allowCommands) return 'commands';
  if (isOpen && overrides.allowPaths) return 'paths';
  const [hasShell, edits] = [allowsAnyTool(fields, SHELL_TOOLS), allowsAnyTool(fields, EDIT_TOOLS)];
  if (kind === 'auto') return edits ? 'paths' : hasShell ? 'read-only' : 'none';
  const hasNothingToGuard = isGuardKind(kind) && !hasShell && !(edits && kind === 'paths');
  return hasNothingToGuard && !overrides.allowCommands && !overrides.allowPaths ? 'none' : kind;
}

function allowed(
  kind: Policy['kind'],
  own: string[],
  { spec, overrides, place }: HookRequest,
): string[] {
  if (kind !== 'commands' && kind !== 'paths') return [];
  const inherited = kind === spec.kind ? lines(spec.allow ?? []) : [];
  const allow = [...new Set([...inherited, ...own])];
  if (allow.length === 0 && kind === 'paths' && spec.kind === 'auto' && !overrides.hook)
    return ['**'];
  if (allow.length === 0 && kind !== spec.kind) {
    const example = kind === 'paths' ? "--allow-path 'docs/**'" : "--allow-command 'npm test'";
    throw new UsageError(
      `--hook ${kind} needs to know what to let through.`,
      `Add it, as in ${example}.`,
    );
  }
  if (allow.length === 0 && kind === 'paths')
    throw new UserError(`${place}: the hook allows no path.`, 'List globs under "allow".');
  for (const entry of allow) {
    const problem = allowProblem(kind, entry);
    if (problem)
      throw new UserError(
        `The guard cannot allow "${entry}": ${problem.replace(/\.?$/, '.')}`,
        'Change that answer or flag, then try again.',
      );
  }
  return allow;
}

function shippedFiles({ name, hookFiles, place }: HookRequest): Record<string, string> {
  const [script] = hookFiles;
  if (!INTERPRETERS[posix.extname(script?.path ?? '')]) {
    throw new UserError(
      `${place}: it is not known how to run ${script?.path}.`,
      `End its name in ${Object.keys(INTERPRETERS).join(', ')}.`,
    );
  }
  const files: Record<string, string> = {};
  for (const { path, text } of hookFiles) {
    const destination = `hooks/${name}.scripts/${posix.basename(path)}`;
    if (!HOOK_PATH.test(destination) || destination in files) {
      throw new UserError(
        `${place}: ${path} cannot be installed under that name.`,
        'Give each file its own name of letters, digits, dots and hyphens.',
      );
    }
    files[destination] = text;
  }
  return files;
}

function lines(items: string[]): string[] {
  return items.flatMap((item) => item.split('\n').map((line) => line.trim())).filter(Boolean);
}

function misplaced(flag: string, needed: string, kind: string): UsageError {
  return new UsageError(
    `${flag} is for the hook "${needed}", but the hook is "${kind}".`,
    `Add --hook ${needed}, or drop ${flag}.`,
  );
}
