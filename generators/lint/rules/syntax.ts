import { FIELDS } from '../../claude/fields.ts';
import { isUnreadable, loadAgent } from '../../claude/loader.ts';
import { behaviourOf, TESTED_VERSIONS } from '../../claude/versions.ts';
import { dependsOnVersion } from '../../claude/yaml-quirks.ts';
import type { LoadedAgent, Rule } from '../agent.ts';
import { quote, type Violation } from '../finding.ts';
import { keyOffset } from '../position.ts';
import { DASHES_HINT, earlyEnd, failurePlace, yamlProblem } from './loading.ts';
import { isInNodeModules } from './placement.ts';

const RESTRICTIONS = ['tools', 'disallowedTools', 'hooks'];

function* byteOrderMark({ text }: LoadedAgent): Iterable<Violation> {
  if (text[0] !== '\uFEFF') return;
  const versions = TESTED_VERSIONS.filter(
    (version) => !behaviourOf(version).dropsByteOrderMark,
  ).join(' and ');
  const message = `The file starts with a byte-order mark (BOM), so Claude Code ${versions} does not read its frontmatter.`;
  yield {
    rule: 'byte-order-mark',
    message,
    hint: 'Save it as UTF-8 without a BOM.',
    fixable: true,
  };
}

/** In a plugin, an agent loads even if its frontmatter cannot be read. */
function* pluginFallback({ home, text, loaded }: LoadedAgent): Iterable<Violation> {
  if (!home.plugin) return;
  const outcome = 'the plugin loads it under its file name, with every tool and no description';
  if (isUnreadable(loaded)) {
    yield yamlProblem(
      text,
      loaded,
      `The frontmatter is not valid YAML (${loaded.yamlFailure?.problem}), so ${outcome}.`,
    );
  } else if (!loaded.split) {
    const hint =
      'Start it with "name" and "description" between two "---" lines, or move it out of the agents folder.';
    const severity = /^tools:/m.test(text) ? 'error' : 'warning';
    yield {
      rule: 'no-frontmatter',
      severity,
      message: `It starts with no frontmatter, so ${outcome}.`,
      hint,
      fixable: true,
    };
  } else if (typeof loaded.fields.description !== 'string') {
    const message = 'The agent has no description, so Claude cannot tell when to use it.';
    yield {
      rule: 'missing-description',
      severity: 'warning',
      message,
      hint: 'Add one that says when to delegate.',
    };
  }
}

function* needsQuotes({ text, loaded }: LoadedAgent): Iterable<Violation> {
  if (!loaded.yamlFailure || isUnreadable(loaded)) return;
  const crlf = `---\n${loaded.split?.frontmatter.replace(/\r?\n/g, '\r\n')}---`;
  const failing = TESTED_VERSIONS.filter((version) => isUnreadable(loadAgent(crlf, version)));
  const risk =
    failing.length > 0 ? `, which fails on ${failing.join(', ')} with CRLF line endings` : '';
  yield {
    rule: 'needs-quotes',
    at: failurePlace(text, loaded),
    message: `This is not valid YAML: ${loaded.yamlFailure.problem}. It loads only on a retry${risk}.`,
    hint: 'Put double quotes around the value, and indent with spaces.',
    fixable: true,
  };
}

function* otherVersions({
  file,
  home,
  text,
  name,
  loaded,
  version,
}: LoadedAgent): Iterable<Violation> {
  const rule = 'version-dependent';
  for (const key of behaviourOf(version).lacksFields.filter((field) => field in loaded.fields)) {
    yield {
      rule,
      at: { key },
      message: `Claude Code ${version} ignores "${key}".`,
      hint: 'Update Claude Code.',
    };
  }
  if (home.plugin) return;
  if (isInNodeModules(file, home.folder)) {
    yield {
      rule,
      message: 'Newer versions of Claude Code skip node_modules.',
      hint: 'Move the file out of it.',
    };
  }
  const behaviours = TESTED_VERSIONS.map((each) => behaviourOf(each));
  const isPortable = !loaded.yamlFailure && !dependsOnVersion(loaded.split?.frontmatter ?? '');
  if (isPortable && behaviours.every(({ maxNameLength }) => name.length <= maxNameLength)) return;
  // A file with CRLF that needs quotes has its own finding, which names the versions.
  if (loaded.yamlFailure && text.includes('\r\n')) return;
  const verdicts = TESTED_VERSIONS.map((other) => loadAgent(text.replace(/^\uFEFF/, ''), other));
  const there = verdicts.find(({ loads }) => !loads);
  if (!there || there.loads) return;
  const failing = TESTED_VERSIONS.filter((_, index) => !verdicts[index]?.loads).join(' and ');
  const at = there.cause === 'yaml' ? failurePlace(text, there) : { key: 'name' };
  const message = `The file does not load on Claude Code ${failing}. ${there.reason}`;
  yield { rule, at, message, hint: 'Mend that, and it loads on every version.', fixable: true };
}

function* cutAtHash({ text, loaded, description }: LoadedAgent): Iterable<Violation> {
  if (!loaded.split?.frontmatter.includes(' #') || description.includes(' #')) return;
  const start = keyOffset(text, 'description');
  const written = /^description:[ \t]+[^\s"'|>].*(?:\r?\n[ \t]+[^\s#].*)*/.exec(
    text.slice(start, loaded.split.end),
  );
  const at = written?.[0].indexOf(' #') ?? -1;
  if (at < 0) return;
  yield {
    rule: 'description-cut',
    at: { offset: start + at + 1 },
    message: `YAML takes " #" as the start of a comment, so Claude never sees ${quote(written?.[0].slice(at + 1))}.`,
    hint: 'Put double quotes around the description. A comment goes after the closing quote.',
    fixable: true,
  };
}

function* cutAtDashes({ text, loaded }: LoadedAgent): Iterable<Violation> {
  const offset = earlyEnd(text, loaded);
  if (offset === undefined || isUnreadable(loaded)) return;
  const rest = text.slice(offset, text.indexOf('\n---', offset));
  const lost = [...new Set(rest.match(/^\w+(?=:)/gm))].filter((key) => FIELDS.has(key));
  const inDescription = Object.keys(loaded.fields).at(-1) === 'description';
  const loss = lost.length > 0 ? `, and with it ${lost.join(', ')}` : '';
  yield {
    rule: inDescription ? 'description-cut' : 'frontmatter-cut',
    severity: lost.some((key) => RESTRICTIONS.includes(key)) ? 'error' : 'warning',
    at: { offset },
    message: `This "---" ends the frontmatter${inDescription ? ' and cuts the description' : ''}. The rest becomes part of the prompt${loss}.`,
    hint: DASHES_HINT,
    fixable: true,
  };
}

function* duplicateKeys({ loaded }: LoadedAgent): Iterable<Violation> {
  const keys =
    loaded.split?.frontmatter.match(/^\w+(?=:\s)/gm)?.filter((key) => FIELDS.has(key)) ?? [];
  for (const key of new Set(keys.filter((each, index) => keys.indexOf(each) < index))) {
    const message = `"${key}" is written more than once, and only this last one counts.`;
    yield { rule: 'duplicate-key', at: { key }, message, hint: 'Keep one.' };
  }
}

export const SYNTAX_RULES: Rule[] = [
  byteOrderMark,
  pluginFallback,
  needsQuotes,
  otherVersions,
  cutAtHash,
  cutAtDashes,
  duplicateKeys,
];
