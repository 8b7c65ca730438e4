import type { Outcome } from '../shared/command.ts';
import { asUserError, Cancelled, errorCode, UsageError } from '../shared/errors.ts';
import { withoutCredentials } from '../shared/terminal/credentials.ts';
import { color, escapeControlsInLines, printableJson, wrapProse } from '../shared/terminal/text.ts';
import { runCommandLine } from './program.ts';

// A reader such as `head` may leave early. The work goes on, and the exit code tells how it went.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (errorCode(error) !== 'EPIPE') process.exitCode = 1;
  });
}

const { env } = process;
const args = process.argv.slice(2);
const wantsJson = args.includes('--json');

function printJson(document: object): void {
  process.stdout.write(`${printableJson(document)}\n`);
}

function report(outcome: Outcome | undefined): void {
  if (!outcome) return;
  process.exitCode = outcome.exitCode;
  if (wantsJson) printJson(outcome.json);
  else if (outcome.text) process.stdout.write(`${outcome.text}\n`);
}

function fail(thrown: unknown): void {
  const error = asUserError(thrown);
  process.exitCode = error.exitCode;
  let { message, hint } = error;
  // Only these quote typed arguments. Others may show a source's script, which must stay whole.
  if (error instanceof UsageError) {
    message = withoutCredentials(message);
    hint = withoutCredentials(hint);
  }
  if (wantsJson) {
    printJson({ files: [], findings: [], ...error.details, error: { message, hint } });
    return;
  }
  const text = escapeControlsInLines(`${message}\n${hint}`);
  const label = error instanceof Cancelled ? '' : `${color.red('error')} `;
  process.stderr.write(wrapProse(`${label}${text}\n`));
}

runCommandLine(args, env).then(report, fail);
