import { basename, dirname, sep } from 'node:path';
import { TOO_LARGE } from '../../claude/loader.ts';
import { behaviourOf } from '../../claude/versions.ts';
import { displayPath } from '../../shared/paths.ts';
import type { LintContext } from '../agent.ts';
import type { Candidate } from '../candidates.ts';
import type { Violation } from '../finding.ts';

export function obstacleProblem({ path, obstacle }: Candidate): Violation {
  const rule = 'unreadable';
  if (obstacle === 'unreadable-folder') {
    return {
      rule,
      message: 'The folder cannot be read, so no agent in it loads.',
      hint: 'Check its permissions.',
    };
  }
  if (obstacle === 'link-loop') {
    const message = 'This link leads back to a folder that holds it. Claude Code skips the loop.';
    return { rule, severity: 'warning', message, hint: 'Remove the link.' };
  }
  const message = 'This link leads nowhere, or in a loop, so nothing loads from it.';
  return {
    rule,
    severity: path.endsWith('.md') ? 'error' : 'warning',
    message,
    hint: 'Mend the link or remove it.',
  };
}

export function readProblem(failure: string): Violation {
  if (failure === 'too-large') {
    const hint = 'Move reference material into files that the agent reads when it needs them.';
    return { rule: 'too-large', message: `${TOO_LARGE.reason} The agent does not load.`, hint };
  }
  const message = `The file cannot be read (${failure}), so the agent does not load.`;
  return { rule: 'unreadable', message, hint: 'Make it a regular file that you may read.' };
}

export function isInNodeModules(path: string, folder: string): boolean {
  return path.includes(`${sep}node_modules${sep}`, folder.length);
}

/** Why Claude Code never opens this file, if so. */
export function whyNotRead(
  { path, home, strayed }: Candidate,
  { version, cwd }: LintContext,
): Violation | undefined {
  const rule = 'not-read';
  if (strayed) {
    const message = `Claude Code reads no agents from ${displayPath(dirname(path), cwd)}, so this one does not load.`;
    return { rule, message, hint: `Move it to ${displayPath(home.folder, cwd)}.` };
  }
  if (!(home.plugin ? path.toLowerCase() : path).endsWith('.md')) {
    const message =
      'Only files that end in ".md", in lower case, are read, so this agent does not load.';
    return {
      rule,
      message,
      hint: `Rename it to ${basename(path).replace(/(?:\.md)?(?:\.\w+)?$/i, '')}.md.`,
    };
  }
  if (home.plugin || behaviourOf(version).readsNodeModules || !isInNodeModules(path, home.folder))
    return undefined;
  const message = `Claude Code ${version} skips node_modules, so this agent does not load.`;
  return {
    rule,
    message,
    hint: `Link its folder into ${displayPath(home.folder, cwd)} under another name.`,
  };
}
