import { stripVTControlCharacters } from 'node:util';
import { describePowers } from '../../../agent/powers/describe.ts';
import { findingsJson } from '../../../check/finding.ts';
import { projectRoot } from '../../../shared/paths.ts';
import { escapeControls, paragraphs } from '../../../shared/terminal/text.ts';
import type { CheckReport } from '../report.ts';
import { countLine, noticeLines } from './human.ts';

/** GitHub drops a job summary of over 1 MiB. */
const MAX_ROWS = 500;

/** A page for a job summary or a comment on a pull request. */
export function markdownReport(report: CheckReport): string {
  const status = [countLine(report), ...noticeLines(report)].join(' ');
  return paragraphs([
    '## Subagents',
    literal(stripVTControlCharacters(status)),
    changesSection(report),
    section('Powers', ['Agent', 'Model', 'Tools', 'Guard', 'Details'], powerRows(report)),
    section('Errors and warnings', ['Place', 'Severity', 'Rule', 'Message'], findingRows(report)),
  ]);
}

function changesSection({ base }: CheckReport): string {
  if (!base) return '';
  if (base.changes.length === 0) {
    return `No agent's powers have changed since ${literal(base.ref)}.`;
  }
  const rows = base.changes.map(({ agent, text, wider }) => [
    literal(agent),
    literal(text),
    wider ? '**yes**' : 'no',
  ]);
  return section(`Changes since ${literal(base.ref)}`, ['Agent', 'Change', 'More power'], rows);
}

function powerRows({ agents }: CheckReport): string[][] {
  const inUse = agents.filter(({ active, scope }) => active && scope !== 'user');
  return inUse.map(({ name, powers }) => {
    const { tools, guard, runs, edits, others } = describePowers(powers);
    const held = [runs, edits, ...others].filter(({ text }) => text !== 'nothing');
    const details = held.map(({ label, text }) => literal(`${label}: ${text}`));
    return [...[name ?? '', powers.model, tools, guard].map(literal), details.join('<br>')];
  });
}

function findingRows({ counted, cwd }: CheckReport): string[][] {
  const problems = counted.filter(({ severity }) => severity !== 'note');
  return findingsJson(problems, projectRoot(cwd)).map(({ file, line, severity, rule, message }) =>
    [`${file}:${line}`, severity, rule, message].map(literal),
  );
}

function section(title: string, header: string[], rows: string[][]): string {
  if (rows.length === 0) return '';
  const shown = [header, header.map(() => '---'), ...rows.slice(0, MAX_ROWS)];
  const table = shown.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  const hidden = rows.length - MAX_ROWS;
  return paragraphs([`### ${title}`, table, hidden > 0 && `And ${hidden} more.`]);
}

/** Users' text stays text: no markup, link or table border comes of it. */
function literal(text: string): string {
  return escapeControls(text).replace(/[\\`*_[\]<>|&~$!#]|:(?=\/\/)/g, '\\$&');
}
