// Frontmatter that loads, but not whole, or not on every version.

import { FIELDS, RESTRICTING_FIELDS } from '../../claude/fields.ts';
import { hookDefect } from '../../claude/hook-shape.ts';
import { isUnreadable, loadAgent } from '../../claude/loader.ts';
import { toolsNamedIn } from '../../claude/tools.ts';
import { behaviourOf, NEWEST_VERSION, TESTED_VERSIONS } from '../../claude/versions.ts';
import { dependsOnVersion } from '../../claude/yaml-quirks.ts';
import type { LoadedAgent } from '../agent.ts';
import { keyOffset } from '../position.ts';
import { defineRule, type Problem, quote } from '../rule.ts';
import { DASHES_HINT, earlyEnd, yamlFailureLocator } from '../yaml-problems.ts';
import { HOOK_SHAPE_HINT } from './loading.ts';
import { isInNodeModules } from './placement.ts';

const UNQUOTED_DESCRIPTION = /^description:[ \t]+[^\s"'|>].*(?:\r?\n[ \t]+[^\s#].*)*/;
const SHORTEST_NAME_LIMIT = Math.min(
  ...TESTED_VERSIONS.map((version) => behaviourOf(version).maxNameLength),
);

export const needsQuotes = defineRule({
  id: 'needs-quotes',
  severity: 'warning',
  summary: 'The frontmatter is not valid YAML, and loads only because Claude Code forgives it',
  *check({ text, loaded }) {
    if (!loaded.yamlFailure || isUnreadable(loaded)) return;
    const withCrlf = `---\n${loaded.split?.frontmatter.replace(/\r?\n/g, '\r\n')}---`;
    const failing = TESTED_VERSIONS.filter((version) => isUnreadable(loadAgent(withCrlf, version)));
    const risk =
      failing.length > 0 ? `, which fails on ${failing.join(', ')} with CRLF line endings` : '';
    yield {
      at: yamlFailureLocator(text, loaded),
      message: `This is not valid YAML: ${loaded.yamlFailure.problem}. The file loads only because Claude Code tries again with quotes added${risk}.`,
      hint: 'Put double quotes around the value, and indent with spaces.',
      fixable: true,
    };
  },
});

export const versionDependent = defineRule({
  id: 'version-dependent',
  severity: 'warning',
  summary: 'The file or a field does not work on every Claude Code version',
  *check(agent) {
    yield* tooNew(agent);
    if (agent.agentFolder.plugin) return;
    if (isInNodeModules(agent.file, agent.agentFolder.folder)) {
      const message = 'Newer versions of Claude Code skip node_modules.';
      yield { message, hint: 'Move the file out of node_modules.' };
    }
    yield* hooksRejectedByNewest(agent);
    yield* rejectedByOtherVersions(agent);
  },
});

function* tooNew({ loaded, version }: LoadedAgent): Iterable<Problem> {
  const { lacksFields, lacksTools } = behaviourOf(version);
  const hint = 'Update Claude Code.';
  for (const key of lacksFields.filter((field) => field in loaded.fields)) {
    yield { at: { key }, message: `Claude Code ${version} ignores "${key}".`, hint };
  }
  for (const tool of lacksTools) {
    if (!toolsNamedIn(loaded.fields.tools).includes(tool)) continue;
    const message = `Claude Code ${version} does not give ${quote(tool)} to a subagent.`;
    yield { at: { key: 'tools', text: tool }, message, hint };
  }
}

function* hooksRejectedByNewest({ fields, version }: LoadedAgent): Iterable<Problem> {
  if (version === NEWEST_VERSION || hookDefect(fields, behaviourOf(version))) return;
  const defect = hookDefect(fields, behaviourOf(NEWEST_VERSION));
  if (!defect) return;
  yield {
    at: defect.at,
    message: `${defect.problem}. Claude Code ${NEWEST_VERSION} does not load the agent.`,
    hint: HOOK_SHAPE_HINT,
  };
}

function* rejectedByOtherVersions({ text, name, loaded }: LoadedAgent): Iterable<Problem> {
  const isPortable = !loaded.yamlFailure && !dependsOnVersion(loaded.split?.frontmatter ?? '');
  if (isPortable && name.length <= SHORTEST_NAME_LIMIT) return;
  // For a file with CRLF, needs-quotes names the versions.
  if (loaded.yamlFailure && text.includes('\r\n')) return;
  const withoutMark = text.replace(/^\uFEFF/, '');
  const failing = TESTED_VERSIONS.filter((version) => !loadAgent(withoutMark, version).loads);
  if (failing.length === 0) return;
  const there = loadAgent(withoutMark, failing[0]);
  if (there.loads) return;
  yield {
    at: there.cause === 'yaml' ? yamlFailureLocator(text, there) : { key: 'name' },
    message: `The file does not load on Claude Code ${failing.join(' and ')}. ${there.reason}`,
    hint: 'Fix that, and the file loads on every version.',
    fixable: true,
  };
}

export const descriptionCut = defineRule({
  id: 'description-cut',
  severity: 'warning',
  summary: 'Only the start of the description is read',
  *check(agent) {
    yield* cutAtHash(agent);
    if (endsInDescription(agent)) yield* cutAtDashes(agent);
  },
});

export const frontmatterCut = defineRule({
  id: 'frontmatter-cut',
  severity: 'warning',
  summary: 'Three dashes in a value end the frontmatter early',
  *check(agent) {
    if (!endsInDescription(agent)) yield* cutAtDashes(agent);
  },
});

function endsInDescription({ loaded }: LoadedAgent): boolean {
  return Object.keys(loaded.fields).at(-1) === 'description';
}

function* cutAtHash({ text, loaded, description }: LoadedAgent): Iterable<Problem> {
  if (!loaded.split?.frontmatter.includes(' #') || description.includes(' #')) return;
  const start = keyOffset(text, 'description');
  const written = UNQUOTED_DESCRIPTION.exec(text.slice(start, loaded.split.end))?.[0] ?? '';
  const hash = written.indexOf(' #') + 1;
  if (hash === 0) return;
  yield {
    at: { offset: start + hash },
    message: `YAML takes " #" as the start of a comment, so Claude never sees ${quote(written.slice(hash))}.`,
    hint: 'Put double quotes around the description. A comment goes after the closing quote.',
    fixable: true,
  };
}

function* cutAtDashes(agent: LoadedAgent): Iterable<Problem> {
  const { text, loaded } = agent;
  const offset = earlyEnd(text, loaded);
  if (offset === undefined || isUnreadable(loaded)) return;
  const cutOff = text.slice(offset, text.indexOf('\n---', offset));
  const lost = [...new Set(cutOff.match(/^\w+(?=:)/gm))].filter((key) => FIELDS.has(key));
  const effect = endsInDescription(agent) ? ' and cuts the description' : '';
  const loss = lost.length > 0 ? `, and with it ${lost.join(', ')}` : '';
  yield {
    severity: lost.some((key) => RESTRICTING_FIELDS.includes(key)) ? 'error' : 'warning',
    at: { offset },
    message: `This "---" ends the frontmatter${effect}. The rest becomes part of the prompt${loss}.`,
    hint: DASHES_HINT,
    fixable: true,
  };
}

export const duplicateKey = defineRule({
  id: 'duplicate-key',
  severity: 'warning',
  summary: 'A key is written twice',
  *check({ loaded }) {
    const written = loaded.split?.frontmatter.match(/^\w+(?=:\s)/gm) ?? [];
    const keys = written.filter((key) => FIELDS.has(key));
    const repeated = keys.filter((key, index) => keys.indexOf(key) < index);
    for (const key of new Set(repeated)) {
      const message = `"${key}" is written more than once, and only this last one counts.`;
      yield { at: { key }, message, hint: 'Remove the earlier ones.' };
    }
  },
});
