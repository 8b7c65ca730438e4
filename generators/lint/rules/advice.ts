import { BUILT_IN_AGENTS } from '../../claude/fields.ts';
import { intendedField } from '../../claude/spelling.ts';
import type { LoadedAgent, Rule } from '../agent.ts';
import { quote, type Violation } from '../finding.ts';

const TRIGGER =
  /\b(?:use[ds]?|when(?:ever)?|after|before|proactively|invoked?|delegate|trigger(?:s|ed)?|if)\b/i;
/** The trigger words are English, so a description with many letters from outside ASCII is not judged. */
const OTHER_LANGUAGE = /(?:[\u00c0-\u1fff\u3040-\ud7ff][^\u00c0-\u1fff\u3040-\ud7ff]*){3}/;

function* trigger({ description }: LoadedAgent): Iterable<Violation> {
  if (!description || TRIGGER.test(description) || OTHER_LANGUAGE.test(description)) return;
  const message =
    'The description does not say when to delegate, so Claude may never pick this agent.';
  yield {
    rule: 'no-trigger',
    at: { key: 'description' },
    message,
    hint: 'Add a sentence such as "Use after …".',
  };
}

function* allowlist({ fields, powers }: LoadedAgent): Iterable<Violation> {
  if (!powers.all || Object.keys(fields).some((key) => intendedField(key) === 'tools')) return;
  const but = 'disallowedTools' in fields ? ' that is not disallowed' : '';
  yield {
    rule: 'no-allowlist',
    at: { key: 'tools' in fields ? 'tools' : 'name' },
    message: `With no allowlist the agent gets every tool${but}, those of MCP servers included.`,
    hint: 'List what it needs, as in "tools: Read, Grep, Glob".',
  };
}

function* naming({ name, home }: LoadedAgent): Iterable<Violation> {
  const at = { key: 'name' };
  if (BUILT_IN_AGENTS.includes(name)) {
    const message = `This agent replaces the built-in ${quote(name)}.`;
    yield {
      rule: 'replaces-built-in',
      at,
      message,
      hint: 'Rename it, unless that is what you want.',
    };
  } else if (!home.plugin && !/^[a-z0-9-]+$/.test(name)) {
    const message = `The name is exactly ${quote(name)}, and has to be typed that way to call the agent.`;
    yield { rule: 'name-style', at, message, hint: 'Use lower-case letters, digits and hyphens.' };
  }
}

function* prompt({ loaded }: LoadedAgent): Iterable<Violation> {
  if (loaded.body) return;
  const hint = 'Write its instructions below the closing "---".';
  yield { rule: 'empty-prompt', message: 'The agent has no system prompt.', hint };
}

export const ADVICE_RULES: Rule[] = [trigger, allowlist, naming, prompt];
