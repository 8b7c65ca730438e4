// Why a file does not load. A plugin's agent loads anyway, so some of these rules check it too.

import { eventDefect, GUARD_EVENTS, HOOK_EVENTS, hookDefect } from '../../claude/hook-shape.ts';
import { isUnreadable } from '../../claude/loader.ts';
import { behaviourOf, TESTED_VERSIONS } from '../../claude/versions.ts';
import { isMap } from '../../shared/values.ts';
import { defineRule } from '../rule.ts';
import { complexityProblem, yamlProblem } from '../yaml-problems.ts';

const PLUGIN_FALLBACK =
  'the plugin loads it under its file name, with every tool and no description';
export const ADD_FRONTMATTER =
  'Start it with "name" and "description" between two "---" lines, or move it out of the agents folder.';
export const SAVE_AS_UTF8 = 'Save it with the encoding UTF-8.';
export const HOOK_SHAPE_HINT =
  'Write hooks: {PreToolUse: [{matcher: Bash, hooks: [{type: command, command: …}]}]}.';

export const noFrontmatter = defineRule({
  id: 'no-frontmatter',
  severity: 'warning',
  summary: 'A Markdown file among the agents has no frontmatter',
  *check({ agentFolder, text, loaded }) {
    if (!agentFolder.plugin || loaded.split) return;
    yield {
      severity: /^tools:/m.test(text) ? 'error' : 'warning',
      message: `The file has no frontmatter, so ${PLUGIN_FALLBACK}.`,
      hint: ADD_FRONTMATTER,
      fixable: true,
    };
  },
});

export const misplacedFrontmatter = defineRule({
  id: 'misplaced-frontmatter',
  severity: 'error',
  summary: 'The frontmatter is not at the very start, or is never closed',
});

export const invalidYaml = defineRule({
  id: 'invalid-yaml',
  severity: 'error',
  summary: 'The frontmatter cannot be read',
  *check({ text, loaded }) {
    if (!isUnreadable(loaded) || loaded.yamlFailure?.tooComplex) return;
    const message = `The frontmatter is not valid YAML (${loaded.yamlFailure?.problem}), so ${PLUGIN_FALLBACK}.`;
    yield yamlProblem(text, loaded, message);
  },
});

export const tooComplex = defineRule({
  id: 'too-complex',
  severity: 'error',
  summary: 'The YAML is past the limits on aliases, nesting or items',
  *check({ loaded }) {
    if (loaded.yamlFailure?.tooComplex) yield complexityProblem(loaded);
  },
});

export const missingName = defineRule({
  id: 'missing-name',
  severity: 'error',
  summary: 'The agent has no name',
});

export const invalidName = defineRule({
  id: 'invalid-name',
  severity: 'error',
  summary: 'Claude Code rejects the name',
});

export const missingDescription = defineRule({
  id: 'missing-description',
  severity: 'error',
  summary: 'The agent has no description that is text',
  *check({ loaded }) {
    if (typeof loaded.fields.description === 'string') return;
    if (!loaded.split || isUnreadable(loaded)) return;
    yield {
      severity: 'warning',
      message: 'The agent has no description, so Claude cannot tell when to use it.',
      hint: 'Add one that says when to delegate.',
    };
  },
});

export const malformedHooks = defineRule({
  id: 'malformed-hooks',
  severity: 'error',
  summary: 'A guard is not in the shape that Claude Code reads',
  *check({ fields, agentFolder, version }) {
    if (agentFolder.plugin) return;
    const behaviour = behaviourOf(version);
    const defect = hookDefect(fields, behaviour);
    if (defect) {
      yield {
        at: defect.at,
        message: `${defect.problem}. Claude Code ${version} loads the agent without its hooks.`,
        hint: HOOK_SHAPE_HINT,
      };
    }
    if (!isMap(fields.hooks)) return;
    for (const [event, entries] of Object.entries(fields.hooks)) {
      if (!HOOK_EVENTS.includes(event) || GUARD_EVENTS.includes(event)) continue;
      const problem = eventDefect(event, entries, behaviour);
      if (!problem) continue;
      yield {
        severity: 'warning',
        at: { key: 'hooks', text: event },
        message: `${problem}. That hook never fires.`,
        hint: HOOK_SHAPE_HINT,
      };
    }
  },
});

export const encoding = defineRule({
  id: 'encoding',
  severity: 'error',
  summary: 'The file is not UTF-8 with LF or CRLF line endings',
  *check({ isUtf8 }) {
    if (isUtf8) return;
    yield {
      severity: 'warning',
      at: { text: '\uFFFD' },
      message: 'The file is not UTF-8, so Claude sees "\uFFFD" in place of some characters.',
      hint: SAVE_AS_UTF8,
    };
  },
});

export const byteOrderMark = defineRule({
  id: 'byte-order-mark',
  severity: 'warning',
  summary: 'The file starts with a byte-order mark',
  *check({ text }) {
    if (text[0] !== '\uFEFF') return;
    const failing = TESTED_VERSIONS.filter((version) => !behaviourOf(version).dropsByteOrderMark);
    yield {
      message: `The file starts with a byte-order mark (BOM), so Claude Code ${failing.join(' and ')} does not read its frontmatter.`,
      hint: 'Save it as UTF-8 without a BOM.',
      fixable: true,
    };
  },
});
