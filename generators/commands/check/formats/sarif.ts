import { type Finding, findingsJson } from '../../../lint/finding.ts';
import { RULES } from '../../../lint/rules/index.ts';

/** A SARIF 2.1.0 log, for code scanning. */
export function sarifLog(findings: Finding[], cwd: string): object {
  const ids = RULES.map(({ id }) => id);
  const rules = RULES.map(({ id, severity: level, summary: text }) => ({
    id,
    shortDescription: { text },
    defaultConfiguration: { level },
  }));
  const results = findingsJson(findings, cwd).map(
    ({ rule, severity, file, line, column, message, hint }) => {
      const artifactLocation = { uri: file.split('/').map(encodeURIComponent).join('/') };
      return {
        ruleId: rule,
        ruleIndex: ids.indexOf(rule),
        level: severity,
        message: { text: `${message} ${hint}` },
        locations: [
          {
            physicalLocation: {
              artifactLocation,
              region: { startLine: line, startColumn: column },
            },
          },
        ],
      };
    },
  );
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'create-subagent', rules } },
        columnKind: 'utf16CodeUnits',
        results,
      },
    ],
  };
}
