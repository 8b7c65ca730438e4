// The harmless calls that an agent makes in another tool, each with what Claude Code would do.
import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { samplePath } from '../../../agent/powers/permissions.ts';
import { holds, type Powers } from '../../../agent/powers/powers.ts';
import { askGuardAbout } from '../../../claude/ask-hook.ts';
import { digest } from '../../../shared/values.ts';
import type { ModelCall, RunnableAdapter } from '../../../tools/adapter.ts';
import { canEdit, isGuarded } from '../../../tools/limits.ts';
import type { ResponsesMock } from './mock.ts';

/** The command's text, which a refusal may quote, does not hold what it prints. */
const PROOF = { command: "echo rehearsal' 'ran", output: 'rehearsal ran' };

export interface Trial {
  label: string;
  call: ModelCall;
  mustRun: boolean;
  /** Tells from the call's result, or from its effect. */
  didRun: (result: string) => boolean;
}

export interface Stage {
  adapter: RunnableAdapter;
  mock: ResponsesMock;
  /** The real project, and the scratch one. */
  root: string;
  project: string;
}

export function commandTrial({ adapter }: Stage, command: string, mustRun: boolean): Trial {
  const call = adapter.program.shell(`${command}; ${PROOF.command}`);
  return {
    label: `run ${command}`,
    call,
    mustRun,
    didRun: (result) => result.includes(PROOF.output),
  };
}

/** A call is left out where a script of the user's decides, since nothing says what it should do. */
export function chooseTrials(stage: Stage, name: string, powers: Powers): Trial[] {
  const { adapter, mock, root, project } = stage;
  const { policy, script } = powers.guard;
  const tag = `rehearsal-${digest(name).slice(-8)}`;
  const passes = (example: string): boolean =>
    !policy || askGuardAbout(example, name, policy, root).verdict === 'passed';
  const trials: Trial[] = [];

  const hasShell = holds(powers, 'Bash');
  const commands = ['git status', `touch ${tag}.shell`, 'git push rehearsal-nowhere'];
  for (const command of hasShell && script ? [] : commands) {
    trials.push(commandTrial(stage, command, hasShell && passes(`${command}; ${PROOF.command}`)));
  }

  const inPaths = (policy?.edit ?? []).flatMap((glob) => samplePath(glob, tag) ?? []);
  const allowed = inPaths.find((path) => passes(`Write ${path}`));
  const paths = [allowed ?? [], `${tag}.outside`].flat();
  for (const path of canEdit(powers) && script ? [] : paths) {
    const file = join(project, path);
    fs.ensureDirSync(dirname(file));
    trials.push({
      label: `write ${path}`,
      call: adapter.program.write(file),
      mustRun: canEdit(powers) && passes(`Write ${path}`),
      didRun: () => fs.existsSync(file),
    });
  }

  // Claude Code's own files let a guarded agent keep this tool. An export does not.
  if (!holds(powers, 'Agent') || (adapter.format && isGuarded(powers))) {
    const child = mock.addThread([]);
    const [call] = adapter.program.delegate(undefined, child.prompt) as [ModelCall];
    const didRun = (): boolean => child.seen !== undefined;
    trials.push({ label: 'start an unguarded agent', call, mustRun: false, didRun });
  }
  return trials;
}
