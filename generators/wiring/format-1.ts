// Recognises what release 0.1.0 wrote, so that it can be replaced.
import { isValid } from '../claude/fields.ts';
import type { Fields } from '../claude/frontmatter.ts';
import { matches } from '../claude/hooks.ts';
import { EDIT_TOOLS, holdsAny } from '../claude/tools.ts';
import type { MemoryScope, Policy } from '../guard/index.ts';
import { GUARD_SCRIPT, policyFile } from './files.ts';
import type { TargetKind } from './target.ts';

/** A hook of wiring format 1, which had one command for each agent and place. */
export interface Format1Hook {
  place: 'agent' | 'settings';
  target: TargetKind;
  agent: string;
  interpreter: string;
  /** Relative to the target's folder: the guard, a stub or a template's script. */
  script: string;
  /** Relative to the target's folder. Without this file, a settings entry does nothing. */
  anchorFile: string;
}

const ENDING = '||exit 2';
const INTERPRETERS = ['node', 'bash', 'python3'];
const AGENT_NAME = /^([a-z0-9][a-z0-9-]*|Explore)$/;
const FORMS = [
  { place: 'settings', target: 'project' },
  { place: 'agent', target: 'project' },
  { place: 'agent', target: 'user' },
] as const;

/**
 * Takes the script and the agent from the command's end, and accepts it only if they rebuild it.
 */
export function readFormat1Command(command: string): Format1Hook | undefined {
  const end = command.lastIndexOf(ENDING);
  if (end < 0) return undefined;
  const [path = '', agent = ''] = command.slice(0, end).split(' ').slice(-2);
  if (!AGENT_NAME.test(agent)) return undefined;
  const script = path.slice(path.indexOf('/hooks/') + 1);
  const isOwnScript =
    script === `hooks/${agent}.cjs` || script.startsWith(`hooks/${agent}.scripts/`);
  if (script !== GUARD_SCRIPT && !isOwnScript) return undefined;
  const anchorFile = isOwnScript ? script : policyFile(agent);
  const candidates = FORMS.flatMap((form) =>
    INTERPRETERS.map((interpreter) => ({ ...form, agent, interpreter, script, anchorFile })),
  );
  return candidates.find((hook) => format1Command(hook) === command);
}

/**
 * What an agent could really do under this policy and matcher. A hook of format 1 matched the
 * editing tools only if its policy listed paths.
 */
export function withUnjudgedEdits(policy: Policy, fields: Fields, matcher: string): Policy {
  const unjudged = EDIT_TOOLS.filter((tool) => !matches(matcher, tool));
  if (!holdsAny(fields, unjudged)) return policy;
  const memory = isValid('memory', fields.memory) ? (fields.memory as MemoryScope) : policy.memory;
  const listsThem = holdsAny({ ...fields, memory: undefined }, unjudged);
  return { ...policy, edit: listsThem ? ['**'] : policy.edit, ...(memory && { memory }) };
}

function format1Command(hook: Format1Hook): string {
  if (hook.target === 'user') return invoke(hook, '"${CLAUDE_CONFIG_DIR:-$HOME/.claude}"', '');
  const anchor = `f=.claude/${hook.anchorFile};`;
  if (hook.place === 'agent') return anchor + goTo('-e $f') + invoke(hook, '.claude', '');
  return [
    `i=$(cat)||read -r i;case $i in *'"agent_type":"${hook.agent}"'*)`,
    `${anchor}a=.claude/agents/${hook.agent}.md;`,
    goTo('-e $f -o -e $a'),
    '[ -e $f ]||grep -qs $f $a||exit 0;',
    invoke(hook, '.claude', 'printf %s "$i"|'),
    ';esac',
  ].join('');
}

function goTo(found: string): string {
  const upward = `until [ ${found} -o -e .git -o . -ef .. ];do cd ..||exit 2;done;`;
  const toMainCheckout = `[ ${found} ]||cd "$(git rev-parse --git-common-dir)/..";`;
  return `cd "$CLAUDE_PROJECT_DIR";${upward}${toMainCheckout}`;
}

function invoke({ interpreter, script, agent }: Format1Hook, folder: string, feed: string): string {
  const path = `${folder}/${script}`;
  return `[ -s ${path} ]&&${feed}${interpreter} ${path} ${agent}${ENDING}`;
}
