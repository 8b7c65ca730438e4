import { clipped, color, escapeControls, wrap } from '../shared/terminal/text.ts';
import { cachedDisplayPath, type Finding } from './finding.ts';

export const PAINT = { error: color.red, warning: color.yellow, note: color.cyan };

const EXCERPT_WIDTH = 68;

export function showFindings(findings: Finding[], cwd: string): string {
  const shown = cachedDisplayPath(cwd);
  return findings
    .map((finding) => showFinding(finding, escapeControls(shown(finding.file))))
    .join('\n\n');
}

function showFinding(finding: Finding, path: string): string {
  const { severity, line, column, message, hint } = finding;
  const tag = color.dim(ruleTag(finding));
  return [
    wrap(`${color.bold(`${path}:${line}:${column}`)} ${PAINT[severity](severity)} ${tag}`, 2),
    wrap(`  ${escapeControls(message)}`, 2),
    ...excerpt(finding),
    wrap(`  ${color.dim('Hint:')} ${escapeControls(hint)}`, 2),
  ].join('\n');
}

function ruleTag({ rule, fixable, fixAdds }: Finding): string {
  if (fixAdds) return `${rule} (a repair would add ${escapeControls(fixAdds.join(', '))})`;
  return fixable ? `${rule} (fixable)` : rule;
}

/** The offending line, cut down to the part around the column. */
function excerpt({ source, line, column, severity }: Finding): string[] {
  if (!source) return [];
  const safe = (text: string): string => escapeControls(text.replaceAll('\t', ' '));
  const lead = safe(source.slice(Math.max(0, column - 1 - EXCERPT_WIDTH), column - 1));
  const before = lead.length > EXCERPT_WIDTH * 0.6 ? `…${lead.slice(-EXCERPT_WIDTH / 2)}` : lead;
  const after = clipped(
    safe(source.slice(column - 1, column + EXCERPT_WIDTH)),
    EXCERPT_WIDTH - before.length,
  );
  const gutter = `  ${line} | `;
  const text = color.dim(gutter) + before + after;
  return column > 1
    ? [text, ' '.repeat(gutter.length + before.length) + PAINT[severity]('^')]
    : [text];
}
