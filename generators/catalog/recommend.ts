import { UserError } from '../shared/errors.ts';
import type { Suits } from './schema.ts';
import type { Template } from './template.ts';

export interface Recommendation {
  template: Template;
  core: boolean;
  suits: boolean;
  /** Why it suits the repo, or what kept us from telling. */
  reason?: string;
}

/** In the order to show them: the core templates, then others that suit the repo, then the rest. */
export async function recommend(templates: Template[], cwd: string): Promise<Recommendation[]> {
  const recommendations: Recommendation[] = [];
  for (const template of templates) {
    const core = template.core !== undefined;
    try {
      const reason = template.suits && (await evidenceFor(template.suits, cwd));
      recommendations.push({ template, core, suits: Boolean(reason), reason: reason || undefined });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      recommendations.push({ template, core, suits: false, reason: error.message });
    }
  }
  return recommendations.sort(
    (a, b) => byCore(a.template, b.template) || Number(b.suits) - Number(a.suits),
  );
}

/** Sorts the core templates to the front, in their order. */
export function byCore(a: Template, b: Template): number {
  return (a.core ?? Number.MAX_SAFE_INTEGER) - (b.core ?? Number.MAX_SAFE_INTEGER);
}

async function evidenceFor(suits: Suits, cwd: string): Promise<string | undefined> {
  if (suits === 'always') return 'suits any repo';
  if (suits === 'never') return undefined;
  const { detect, repoAt } = await import('./detect/index.ts');
  const candidates = suits.detect ? detect(suits.detect, cwd) : [];
  const [first, ...more] = candidates.filter(({ selected, evidence }) => selected && evidence);
  if (first) return more.length > 0 ? `${first.evidence} and ${more.length} more` : first.evidence;
  const file = suits.files?.map((glob) => repoAt(cwd).firstMatch(glob)).find(Boolean);
  return file && `found \`${file}\``;
}
