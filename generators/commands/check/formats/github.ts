import { findingsJson } from '../../../check/finding.ts';
import { displayPath, projectRoot } from '../../../shared/paths.ts';
import { escapeControls } from '../../../shared/terminal/text.ts';
import type { CheckReport } from '../report.ts';
import { countLine, noticeLines } from './human.ts';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

/** Workflow commands, which GitHub Actions shows beside the lines of a pull request. */
export function githubAnnotations(report: CheckReport): string {
  const root = projectRoot(report.cwd);
  const lines = findingsJson(report.counted, root).map((finding) => {
    const { rule, severity, file, line, column, message, hint } = finding;
    const properties = `file=${property(file)},line=${line},col=${column},title=${rule}`;
    return `::${COMMANDS[severity]} ${properties}::${data(message)}%0A${data(hint)}`;
  });
  for (const { agent, file, text, wider } of report.base?.changes ?? []) {
    const command = wider ? 'warning' : 'notice';
    const title = wider ? 'More power' : 'Powers changed';
    const properties = `file=${property(displayPath(file, root))},line=1,title=${title}`;
    lines.push(`::${command} ${properties}::${data(`${agent}: ${text}`)}`);
  }
  return [...lines, countLine(report), ...noticeLines(report)].join('\n');
}

function data(text: string): string {
  return escapeControls(text).replaceAll('%', '%25');
}

function property(text: string): string {
  return data(text).replace(/[:,]/g, encodeURIComponent);
}
