/** An agent that a repo has. */
export interface ExistingAgent {
  name: string;
  description: string;
}

// An agent with one of these in its name does only a part of a role, or another job.
const SPECIALITIES = stems(
  `security performance accessibility a11y design ui ux architecture architect database sql migration
  plan spec docs documentation content copy translation legal market web browser e2e api load
  writer generator fixer`,
);
const FILLERS = stems('a an the all our project s agent expert senior specialist my');
// A description says what the agent is in its first words, and then what it looks out for.
const OPENING_WORDS = 10;

/**
 * The agent that already does a template's job. `phrases` are names for that job: one of several
 * words may stand anywhere in the agent's name or at the start of its description, and a single word
 * has to be the whole name.
 */
export function findAgentInRole(
  phrases: string[],
  agents: ExistingAgent[],
): ExistingAgent | undefined {
  const roles = phrases.map(stems);
  const isSpecialised = (words: string[]): boolean =>
    words.some((word) => SPECIALITIES.includes(word) && !roles.flat().includes(word));
  const namesRole = (words: string[]): boolean =>
    !isSpecialised(words) && roles.some((role) => holdsPhrase(words, role));
  return agents.find(({ name, description }) => {
    const nameWords = meaningfulStems(name);
    const opening = meaningfulStems(description).slice(0, OPENING_WORDS);
    return namesRole(nameWords) || (!isSpecialised(nameWords) && namesRole(opening));
  });
}

function holdsPhrase(words: string[], phrase: string[]): boolean {
  if (phrase.length === 1) return String(words) === String(phrase);
  return ` ${words.join(' ')} `.includes(` ${phrase.join(' ')} `);
}

function meaningfulStems(text: string): string[] {
  return stems(text).filter((word) => !FILLERS.includes(word));
}

/** Makes "reviews", "reviewer" and "reviewing" one word. */
function stems(text: string): string[] {
  const words = text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return words.map((word) => word.replace(/(?<=\w{3})([eo]rs?|ing|es?|s)$/, ''));
}
