import { BUILT_IN_AGENTS } from '../../claude/fields.ts';
import { misspeltKey } from '../../claude/spelling.ts';
import { defineRule, quote } from '../rule.ts';
import { oncePerFolder, skillsAround } from '../surroundings.ts';

const TRIGGER =
  /\b(?:use[ds]?|when(?:ever)?|after|before|proactively|invoked?|delegate|trigger(?:s|ed)?|if)\b/i;
/** The trigger words are English, so a description with three non-ASCII letters is not judged. */
const OTHER_LANGUAGE = /(?:[\u00c0-\u1fff\u3040-\ud7ff][^\u00c0-\u1fff\u3040-\ud7ff]*){3}/;

const ABOUT_DELEGATING = /agent|@|delegat|dispatch|launch|spawn|\bTask\b/i;

/**
 * The words in skills and commands that might be an agent's name. A word without a hyphen is too
 * common to count, unless its line is about delegating.
 */
const namesCalledBySkills = oncePerFolder((agent) => {
  const names = new Set<string>();
  for (const line of skillsAround(agent).flatMap(({ text }) => text.split('\n'))) {
    const isAboutDelegating = ABOUT_DELEGATING.test(line);
    for (const word of line.match(/[\w-]+/g) ?? []) {
      if (isAboutDelegating || word.includes('-')) {
        names.add(word.replace(/^agent-(?=.)/, '')).add(word);
      }
    }
  }
  return names;
});

export const noTrigger = defineRule({
  id: 'no-trigger',
  severity: 'note',
  summary: 'The description does not say when to delegate',
  *check(agent) {
    const { name, description } = agent;
    if (!description || TRIGGER.test(description) || OTHER_LANGUAGE.test(description)) return;
    if (namesCalledBySkills(agent).has(name.split(':').at(-1) ?? name)) return;
    yield {
      at: { key: 'description' },
      message:
        'The description does not say when to delegate, so Claude may never pick this agent.',
      hint: 'Add a sentence such as "Use after …".',
    };
  },
});

export const noAllowlist = defineRule({
  id: 'no-allowlist',
  severity: 'note',
  summary: 'The agent gets every tool',
  *check({ fields, powers }) {
    if (!powers.all) return;
    if (misspeltKey(fields, 'tools')) return;
    const limit = 'disallowedTools' in fields ? ' that is not disallowed' : '';
    yield {
      at: { key: 'tools' in fields ? 'tools' : 'name' },
      message: `Without a list of tools, the agent gets every tool${limit}, including those of MCP servers.`,
      hint: 'List what it needs, as in "tools: Read, Grep, Glob".',
    };
  },
});

export const replacesBuiltIn = defineRule({
  id: 'replaces-built-in',
  severity: 'note',
  summary: 'The agent replaces a built-in one',
  *check({ name }) {
    if (!BUILT_IN_AGENTS.includes(name)) return;
    yield {
      at: { key: 'name' },
      message: `This agent replaces the built-in ${quote(name)}.`,
      hint: 'Rename it, unless that is what you want.',
    };
  },
});

export const nameStyle = defineRule({
  id: 'name-style',
  severity: 'note',
  summary: 'The name is not lower-case letters, digits and hyphens',
  *check({ name, agentFolder }) {
    if (agentFolder.plugin || /^[a-z0-9-]+$/.test(name) || BUILT_IN_AGENTS.includes(name)) return;
    yield {
      at: { key: 'name' },
      message: `The name is exactly ${quote(name)}, and has to be typed that way to call the agent.`,
      hint: 'Use lower-case letters, digits and hyphens.',
    };
  },
});

export const emptyPrompt = defineRule({
  id: 'empty-prompt',
  severity: 'note',
  summary: 'The agent has no system prompt',
  *check({ loaded }) {
    if (loaded.body) return;
    yield {
      message: 'The agent has no system prompt.',
      hint: 'Write its instructions below the closing "---".',
    };
  },
});
