import { version } from '../../../../package.json';
import { type FindingJson, findingsJson } from '../../../check/finding.ts';
import type { Rule } from '../../../check/rule.ts';
import { RULES } from '../../../check/rules/index.ts';
import { packagePath, projectRoot } from '../../../shared/paths.ts';
import { normalized, readText } from '../../../shared/read.ts';
import { printableJson } from '../../../shared/terminal/text.ts';
import type { CheckReport } from '../report.ts';

const RULE_SECTION = /^### `(.+)`\s+(```[^`]*```\s+)?(?:Error|Warning|Note)\. ([\s\S]*)/;

/** A SARIF 2.1.0 log, for code scanning. */
export function sarifLog({ counted, cwd }: CheckReport): string {
  const sections = manualSections();
  const rules = RULES.map((rule) => describe(rule, sections.get(rule.id) ?? `${rule.summary}.`));
  const run = {
    tool: { driver: { name: 'create-subagent', version, rules } },
    columnKind: 'utf16CodeUnits',
    results: findingsJson(counted, projectRoot(cwd)).map(toResult),
  };
  return printableJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [run],
  });
}

/** Each rule is explained once, under its heading in the manual, which ships with the package. */
function manualSections(): Map<string, string> {
  const manual = normalized(readText(packagePath('docs', 'rules.md')) ?? '');
  const sections = new Map<string, string>();
  for (const section of manual.split(/^(?=##+ )/m)) {
    const [, id, example = '', text] = RULE_SECTION.exec(section) ?? [];
    if (!id || !text) continue;
    // A link to another page of the manual would lead nowhere from here.
    const withoutLinks = text.replace(/\[([^\]]+)\]\([\w.#-]+\)/g, '$1');
    sections.set(id, `${withoutLinks.trim()}\n\n${example}`.trim());
  }
  return sections;
}

function describe({ id, severity, summary }: Rule, help: string): object {
  const [firstParagraph = ''] = help.split('\n\n');
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: firstParagraph.replaceAll('\n', ' ') },
    help: { text: help, markdown: help },
    defaultConfiguration: { level: severity },
  };
}

function toResult({ rule, severity, file, line, column, message, hint }: FindingJson): object {
  const physicalLocation = {
    artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/') },
    region: { startLine: line, startColumn: column },
  };
  return {
    ruleId: rule,
    ruleIndex: RULES.findIndex(({ id }) => id === rule),
    level: severity,
    message: { text: `${message} ${hint}` },
    locations: [{ physicalLocation }],
  };
}
