import { posix } from 'node:path';
import { type Policy, policyText } from '../../guard/index.ts';
import { HOOK_PATH, type HookRecord } from '../../lock/lock.ts';
import { UsageError, UserError } from '../../shared/errors.ts';
import { pointerFile, policyFile } from '../../wiring/files.ts';
import {
  DENY_LISTS,
  HOOK_KIND_TABLE,
  type HookKind,
  POLICY_LISTS,
} from '../../wiring/hook-kinds.ts';
import { pointerText } from '../../wiring/hook-program.ts';
import { builtinSource, readSourceFile } from '../sources/source.ts';
import {
  chooseKind,
  firstTypedList,
  type HookRequest,
  keepsTemplateHook,
  linesOf,
} from './hook-kind.ts';
import { buildPolicy } from './policy.ts';

const INTERPRETERS: Record<string, string> = {
  '.cjs': 'node',
  '.mjs': 'node',
  '.js': 'node',
  '.sh': 'bash',
  '.py': 'python3',
};

interface ResolvedHook {
  hook: HookRecord;
  /** The hook's own file comes first. */
  files: Record<string, string>;
  policy?: Policy;
}

/** Settles the hook from the template, the flags and the tools, with the files that it needs. */
export function resolveHook(request: HookRequest): ResolvedHook | undefined {
  const { name } = request;
  const kind = chooseKind(request);
  refuseMisplacedLists(kind, request);
  const resolved = (files: Record<string, string>, policy?: Policy): ResolvedHook => {
    const [file = ''] = Object.keys(files);
    return { hook: { kind, file, examples: chooseExamples(kind, request) }, files, policy };
  };
  switch (HOOK_KIND_TABLE[kind].installs) {
    case 'nothing':
      return undefined;
    case 'policy': {
      const policy = buildPolicy(kind, request);
      return resolved({ [policyFile(name)]: policyText(policy) }, policy);
    }
    case 'starter': {
      const text = readSourceFile(builtinSource(), 'templates/stub.cjs') ?? '';
      return resolved(withPointer(name, { [`hooks/${name}.cjs`]: text }));
    }
    case 'script':
      return resolved(withPointer(name, shippedFiles(request)));
  }
}

/** Adds the file that tells the guard to run the first of these. */
function withPointer(name: string, files: Record<string, string>): Record<string, string> {
  const [script = ''] = Object.keys(files);
  const interpreter = INTERPRETERS[posix.extname(script)] ?? 'node';
  return { ...files, [pointerFile(name)]: pointerText(interpreter, script) };
}

function refuseMisplacedLists(kind: HookKind, { overrides }: HookRequest): void {
  const list = firstTypedList(overrides);
  if (!list || HOOK_KIND_TABLE[kind].preset) return;
  throw new UsageError(
    `${list.flag} does not go with the hook "${kind}".`,
    `Add --hook ${list.kind}, or drop ${list.flag}.`,
  );
}

function chooseExamples(kind: HookKind, request: HookRequest): HookRecord['examples'] {
  const { spec, overrides } = request;
  if (!keepsTemplateHook(kind, request)) return { allow: [], deny: [] };
  // What the user lets through may be just what the template expects to see stopped.
  const isWidened = POLICY_LISTS.some(({ override }) => overrides[override]?.length);
  const isNarrowed = DENY_LISTS.some(({ override }) => overrides[override]?.length);
  return {
    allow: isNarrowed ? [] : linesOf(spec.examples?.allow),
    deny: isWidened ? [] : linesOf(spec.examples?.deny),
  };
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
