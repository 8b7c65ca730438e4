import path from 'node:path';
import { dispatch } from './door/dispatch.ts';
import { judgeExported } from './door/exported.ts';
import { judge } from './door/judge.ts';
import { TARGET_KINDS } from './door/names.ts';
import { markAsJudged } from './door/proofs.ts';
import { answer, denyUsage } from './door/protocol.ts';
import { runStartCheck } from './door/start-check.ts';

/**
 * The hook in an agent's frontmatter calls this. `writtenFor` counts only where the input names no
 * agent, since a copy of the agent's file under another name keeps it.
 */
export function hook(script: string, writtenFor: string): void {
  answer((call) => {
    markAsJudged(call);
    return judge(call, call.agent ?? writtenFor, targetFolder(script));
  });
}

function main(script: string, [first, second, launchFolder]: string[]): void {
  const folder = targetFolder(script);
  const source = TARGET_KINDS.find((name) => name === second);
  if (first === '--start-check' && source && launchFolder) {
    runStartCheck({ source, folder, launchFolder });
  } else if (first === '--from' && source) {
    answer((call) => dispatch(call, source, folder));
  } else if (first === '--tool' && second) {
    answer((call) => judgeExported(call, second, folder));
  } else if (first && !/[/\\]/.test(first)) {
    answer((call) => judge(call, first, folder));
  } else {
    denyUsage("the hook gave no agent's name");
  }
}

/** By the path as it was given: were the guard's folder a link, its real path would lead away. */
function targetFolder(script: string): string {
  return path.resolve(script, '..', '..', '..');
}

if (require.main === module) main(process.argv[1] as string, process.argv.slice(2));
