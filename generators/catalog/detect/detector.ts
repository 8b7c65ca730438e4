export const DETECTOR_NAMES = [
  'testCommand',
  'testRuns',
  'testFilters',
  'testFiles',
  'changeChecks',
  'securityChecks',
  'contentDir',
  'contentChecks',
  'docsDir',
  'docsChecks',
  'readme',
  'planFile',
  'sqliteFile',
] as const;

export type DetectorName = (typeof DETECTOR_NAMES)[number];

/** An answer that the project suggests. */
export interface Candidate {
  /** A path starts from the repo root, and so does a command. */
  value: string;
  /** What it is or where it was seen, as in "42 posts". */
  reason: string;
  /** It is taken without asking. A question with one answer takes the first such. */
  selected: boolean;
  /**
   * Why a template that needs this suits the repo. Missing where the find is too slight for that.
   */
  evidence?: string;
}
