import { type FindingJson, findingsJson } from '../../../check/finding.ts';
import { displayPath, projectRoot } from '../../../shared/paths.ts';
import { escapeControls } from '../../../shared/terminal/text.ts';
import { groupBy } from '../../../shared/values.ts';
import type { ChangeSinceBase } from '../base.ts';
import type { CheckReport } from '../report.ts';
import { countLine, noticeLines } from './human.ts';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

/** Workflow commands, which GitHub Actions shows beside the lines of a pull request. */
export function githubAnnotations(report: CheckReport): string {
  const root = projectRoot(report.cwd);
  const changes = report.base?.changes ?? [];
  const gains = changes.filter(({ wider }) => wider);
  const others = changes.filter(({ wider }) => !wider);
  // GitHub shows only the first ten of each level, so changes of power come before findings.
  return [
    ...annotateChanges(gains, 'warning', 'More power', root),
    ...annotateChanges(others, 'notice', 'Powers changed', root),
    ...findingsJson(report.counted, root).map(annotateFinding),
    countLine(report),
    ...noticeLines(report),
  ].join('\n');
}

/** One annotation for each agent, so that one agent's changes cannot crowd out another's. */
function annotateChanges(
  changes: ChangeSinceBase[],
  command: string,
  title: string,
  root: string,
): string[] {
  return [...groupBy(changes, ({ file }) => file)].map(([file, own]) => {
    const properties = `file=${property(displayPath(file, root))},line=1,title=${title}`;
    const lines = own.map(({ agent, text }) => data(`${agent}: ${text}`));
    return `::${command} ${properties}::${lines.join('%0A')}`;
  });
}

function annotateFinding(finding: FindingJson): string {
  const { rule, severity, file, line, column, message, hint } = finding;
  const properties = `file=${property(file)},line=${line},col=${column},title=${rule}`;
  return `::${COMMANDS[severity]} ${properties}::${data(message)}%0A${data(hint)}`;
}

function data(text: string): string {
  return escapeControls(text).replaceAll('%', '%25');
}

function property(text: string): string {
  return data(text).replace(/[:,]/g, encodeURIComponent);
}
