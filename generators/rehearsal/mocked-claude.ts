import { explainNoAnswer, type IdentifiedClaude, identifyClaude } from '../claude/probe/claude.ts';
import type { ProbeOptions } from '../claude/probe/probe.ts';
import { type ScratchSpace, withScratchSpace } from '../claude/probe/scratch-space.ts';
import { UserError } from '../shared/errors.ts';
import { createMock, type Mock } from './mock.ts';

/** The real Claude Code, in a scratch space whose API is the mock. */
export interface MockedClaude extends IdentifiedClaude {
  mock: Mock;
}

export function withMockedClaude<T>(
  options: ProbeOptions,
  work: (mocked: MockedClaude) => Promise<T>,
): Promise<T> {
  const mock = createMock();
  const run = async (space: ScratchSpace): Promise<T> => {
    const claude = await identifyClaude(space, options.cwd, options.claude);
    return work({ ...claude, mock });
  };
  return withScratchSpace(options.env, run, mock.handler).catch((error) => {
    throw cannotRehearse(error, 'Name a working Claude Code with --claude <path>.');
  });
}

export function cannotRehearse(error: unknown, hint: string): UserError {
  return new UserError(`The rehearsal could not run. ${explainNoAnswer(error)}`, hint);
}
