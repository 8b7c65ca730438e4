import type { Outcome } from '../shared/command.ts';
import { asUserError, errorCode, UsageError } from '../shared/errors.ts';
import { withoutCredentials } from '../shared/terminal/credentials.ts';
import { color, escapeControlsInLines, printableJson, wrapProse } from '../shared/terminal/text.ts';
import { runProgram } from './program.ts';

// A reader such as `head` may leave early. The work goes on, and the exit code still tells how it went.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (errorCode(error) !== 'EPIPE') process.exitCode = 1;
  });
}

const args = process.argv.slice(2);
const wantsJson = args.includes('--json');

function report(outcome: Outcome | undefined): void {
  if (!outcome) return;
  process.exitCode = outcome.exitCode;
  const text = wantsJson ? printableJson(outcome.json) : outcome.text;
  if (text) process.stdout.write(`${text}\n`);
}

function fail(error: unknown): void {
  const refusal = asUserError(error);
  // Only these quote the arguments as typed. Others may show a source's script, which must not be altered.
  const shown = refusal instanceof UsageError ? withoutCredentials : String;
  const [message, hint] = [shown(refusal.message), shown(refusal.hint)];
  process.exitCode = refusal.exitCode;
  if (wantsJson) {
    process.stdout.write(
      `${printableJson({ files: [], findings: [], ...refusal.details, error: { message, hint } })}\n`,
    );
    return;
  }
  process.stderr.write(
    wrapProse(
      `${color.red('error')} ${escapeControlsInLines(message)}\n${escapeControlsInLines(hint)}\n`,
    ),
  );
}

runProgram(args, process.env).then(report, fail);
