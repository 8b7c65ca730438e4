import { type Finding, findingsJson } from '../../../lint/finding.ts';
import { escapeControls } from '../../../shared/terminal/text.ts';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

/** Workflow commands, which GitHub Actions shows beside the lines of a pull request. */
export function githubAnnotations(findings: Finding[], cwd: string): string {
  return findingsJson(findings, cwd)
    .map(({ rule, severity, file, line, column, message, hint }) => {
      const place = `file=${data(file).replace(/[:,]/g, encodeURIComponent)},line=${line},col=${column}`;
      return `::${COMMANDS[severity]} ${place},title=${rule}::${data(message)}%0A${data(hint)}`;
    })
    .join('\n');
}

function data(text: string): string {
  return escapeControls(text).replaceAll('%', '%25');
}
