import { cached } from '../shared/values.ts';

/** All that differs between releases of Claude Code. */
export interface Behaviour {
  dropsByteOrderMark: boolean;
  /** Whether the retry that quotes values also reaches lines that end in CRLF. */
  quotesCrlfLines: boolean;
  /**
   * Whether that retry leaves alone a quoted string or a list with a comment or spaces after it.
   */
  sparesCommentedValues: boolean;
  /** Whether a `[…]` list may end in a comma and an unindented `]`. */
  readsBracketAfterComma: boolean;
  maxNameLength: number;
  /** If not, an agent with a malformed guard loads without any of its hooks. */
  rejectsMalformedHooks: boolean;
  knowsOnFailure: boolean;
  readsNodeModules: boolean;
  bashMatcherCoversMonitor: boolean;
  /** Whether `allowManagedPermissionRulesOnly` also voids a skill's `allowed-tools`. */
  managedRulesBindSkills: boolean;
  /** If not, `CLAUDE_CODE_SUBAGENT_MODEL` is only a default, unless a second variable forces it. */
  modelVariableBeatsFile: boolean;
  /** Whether `maxEffortLevel` limits an agent's `effort`. */
  capsEffort: boolean;
  loadsAgentsBeforeProjectEnv: boolean;
  notInPluginNames: RegExp;
  /** If not, a bad `author`, `homepage` or the like makes it reject the whole plugin. */
  skipsBadPluginMetadata: boolean;
  /** Tools and fields that later releases added. */
  lacksTools: string[];
  lacksFields: string[];
}

const OLDEST: Behaviour = {
  dropsByteOrderMark: false,
  quotesCrlfLines: false,
  sparesCommentedValues: false,
  readsBracketAfterComma: false,
  maxNameLength: Number.POSITIVE_INFINITY,
  rejectsMalformedHooks: false,
  knowsOnFailure: false,
  readsNodeModules: true,
  bashMatcherCoversMonitor: false,
  managedRulesBindSkills: false,
  modelVariableBeatsFile: true,
  capsEffort: false,
  loadsAgentsBeforeProjectEnv: false,
  notInPluginNames: / /,
  skipsBadPluginMetadata: false,
  lacksTools: ['Monitor'],
  lacksFields: ['experimental', 'omitClaudeMd', 'autoCompactWindow'],
};

/**
 * Oldest first. The tests run the `tested` releases; the other rows come from Claude Code's
 * changelog.
 */
const RELEASES: { version: string; tested?: true; changes: Partial<Behaviour> }[] = [
  { version: '2.1.224', tested: true, changes: {} },
  { version: '2.1.239', changes: { dropsByteOrderMark: true } },
  { version: '2.1.248', changes: { lacksFields: ['omitClaudeMd', 'autoCompactWindow'] } },
  {
    version: '2.1.266',
    tested: true,
    changes: {
      rejectsMalformedHooks: true,
      modelVariableBeatsFile: false,
      loadsAgentsBeforeProjectEnv: true,
      notInPluginNames: /[ :/]/,
    },
  },
  { version: '2.1.271', changes: { lacksFields: ['autoCompactWindow'] } },
  { version: '2.1.295', changes: { knowsOnFailure: true } },
  { version: '2.1.296', changes: { lacksFields: [] } },
  { version: '2.1.314', changes: { bashMatcherCoversMonitor: true } },
  {
    version: '2.1.358',
    tested: true,
    changes: {
      quotesCrlfLines: true,
      sparesCommentedValues: true,
      readsBracketAfterComma: true,
      maxNameLength: 256,
      capsEffort: true,
      readsNodeModules: false,
      managedRulesBindSkills: true,
      skipsBadPluginMetadata: true,
      lacksTools: [],
    },
  },
];

export const TESTED_VERSIONS: string[] = RELEASES.filter(({ tested }) => tested).map(
  ({ version }) => version,
);
export const NEWEST_VERSION = TESTED_VERSIONS.at(-1) as string;

/** The tested release that stands for this one: the newest at or below it, or else the oldest. */
export function testedVersionFor(version: string): string {
  const reached = TESTED_VERSIONS.findLast((tested) => compareVersions(tested, version) <= 0);
  return reached ?? (TESTED_VERSIONS[0] as string);
}

const behaviours = new Map<string, Behaviour>();

/**
 * A release between two rows behaves as the earlier row, and one before the first row as the first.
 */
export function behaviourOf(version: string = NEWEST_VERSION): Behaviour {
  return cached(behaviours, version, () => {
    const reached = RELEASES.filter((release) => compareVersions(release.version, version) <= 0);
    return Object.assign({ ...OLDEST }, ...reached.map(({ changes }) => changes)) as Behaviour;
  });
}

function compareVersions(left: string, right: string): number {
  const others = right.split('.').map(Number);
  const gaps = left.split('.').map((part, index) => Number(part) - (others[index] ?? 0));
  return gaps.find(Boolean) ?? 0;
}
