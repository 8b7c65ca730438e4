// One cause in one agent is one finding.

import { listed } from '../shared/terminal/text.ts';
import { groupBy } from '../shared/values.ts';
import type { Finding } from './finding.ts';
import { quote, type Violation } from './rule.ts';

const MAX_ITEMS_NAMED = 20;
/** The notes that an agent without limits gets. The first that it has stands for all. */
const UNGUARDED_NOTES = ['unguarded-shell', 'unguarded-edit', 'no-allowlist'];

/** Merges the violations that say the same of several items, such as the tools of one list. */
export function mergeItems(violations: Violation[]): Violation[] {
  if (violations.length < 2) return violations;
  const groups = groupBy(violations, ({ rule, severity = rule.severity, several, ...rest }) =>
    [rule.id, severity, rest.elsewhere?.file, several?.message('') ?? rest.message].join('\0'),
  );
  return [...groups.values()].flatMap(mergeGroup);
}

function mergeGroup(group: Violation[]): Violation[] {
  const [first] = group;
  const items = new Set(group.map(({ several }) => quote(several?.item)));
  if (!first?.several || items.size === 1) return group.slice(0, 1);

  const replaced = group.flatMap(({ several }) =>
    several?.replacement ? `"${several.replacement}" for ${quote(several.item)}` : [],
  );
  const hints = replaced.length > 0 ? [`Write ${listedBriefly(replaced)}.`] : [];
  if (replaced.length < group.length) hints.push(first.several.hint ?? first.hint);
  const fixAdds = [...new Set(group.flatMap((violation) => violation.fixAdds ?? []))];
  const merged = {
    ...first,
    message: first.several.message(listedBriefly([...items])),
    hint: hints.join(' '),
    fixable: group.some(({ fixable }) => fixable),
    fixAdds: fixAdds.length > 0 ? fixAdds : undefined,
  };
  return [merged];
}

function listedBriefly(items: string[]): string {
  if (items.length <= MAX_ITEMS_NAMED) return listed(items);
  return listed([...items.slice(0, MAX_ITEMS_NAMED), 'more']);
}

/** This runs after the team's rules, which may have raised one of those notes or turned it off. */
export function mergeUnguardedNotes(findings: Finding[]): Finding[] {
  const rank = ({ rule }: Finding): number => UNGUARDED_NOTES.indexOf(rule);
  const isMerged = (finding: Finding): boolean => finding.severity === 'note' && rank(finding) >= 0;
  const byFile = groupBy(findings.filter(isMerged), ({ file }) => file);
  return findings.flatMap((finding) => {
    if (!isMerged(finding)) return finding;
    const notes = (byFile.get(finding.file) ?? []).toSorted(
      (one, other) => rank(one) - rank(other),
    );
    if (finding !== notes[0]) return [];
    const messages = new Set(notes.map(({ message }) => message));
    return { ...finding, message: [...messages].join(' ') };
  });
}
