import { plain } from '../../terminal/text.ts';
import { type Finding, findingsJson } from '../finding.ts';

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
  return plain(text).replaceAll('%', '%25');
}
