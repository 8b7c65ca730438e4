import { distance } from 'fastest-levenshtein';

/** The known word that `typed` was probably meant to be. */
export function closest(typed: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = (typed.length < 4 ? 1 : Math.max(2, Math.floor(typed.length / 3))) + 1;
  for (const word of known) {
    if (Math.abs(word.length - typed.length) >= bestDistance) continue;
    const edits = distance(typed.toLowerCase(), word.toLowerCase());
    if (edits < bestDistance) [best, bestDistance] = [word, edits];
  }
  return best;
}

/** A hint for a word that is not among `known`: the likely one, or else `otherwise`. */
export function didYouMean(
  typed: string,
  known: string[],
  otherwise: string = `Choose from: ${known.join(', ')}.`,
): string {
  const word =
    closest(typed, known) ??
    known.find((candidate) => typed.length > 2 && candidate.includes(typed));
  return suggest(word, otherwise);
}

export function suggest(likely: string | undefined, otherwise: string): string {
  return likely ? `Did you mean "${likely}"?` : otherwise;
}
