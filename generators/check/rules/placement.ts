// Files that Claude Code cannot open, or never tries to.
import { basename, dirname, sep } from 'node:path';
import { TOO_LARGE } from '../../claude/loader.ts';
import { behaviourOf } from '../../claude/versions.ts';
import { displayPath } from '../../shared/paths.ts';
import type { LintContext } from '../agent.ts';
import type { CandidateFile } from '../candidates.ts';
import { defineRule, type Violation } from '../rule.ts';

export const unreadable = defineRule({
  id: 'unreadable',
  severity: 'error',
  summary: 'A file, folder or link cannot be read',
});

export function obstacleViolation({ path, obstacle }: CandidateFile): Violation {
  if (obstacle === 'unreadable-folder') {
    return {
      rule: unreadable,
      message: 'The folder cannot be read, so no agent in it loads.',
      hint: 'Check its permissions.',
    };
  }
  if (obstacle === 'link-loop') {
    return {
      rule: unreadable,
      severity: 'warning',
      message: 'This link leads back to a folder that holds it. Claude Code skips the loop.',
      hint: 'Remove the link.',
    };
  }
  return {
    rule: unreadable,
    severity: path.endsWith('.md') ? 'error' : 'warning',
    message: 'This link leads nowhere, or in a loop, so nothing loads from it.',
    hint: 'Fix the link or remove it.',
  };
}

export const tooLarge = defineRule({
  id: 'too-large',
  severity: 'error',
  summary: 'The file is over 1 MiB',
});

export function readViolation(failure: string): Violation {
  if (failure === 'too-large') {
    return {
      rule: tooLarge,
      message: `${TOO_LARGE.reason} The agent does not load.`,
      hint: 'Move reference material into files that the agent reads when it needs them.',
    };
  }
  return {
    rule: unreadable,
    message: `The file cannot be read (${failure}), so the agent does not load.`,
    hint: 'Check that it is a regular file, and that you have permission to read it.',
  };
}

export const notRead = defineRule({
  id: 'not-read',
  severity: 'error',
  summary: "Claude Code does not read an agent's file, because of its name or place",
});

export function isInNodeModules(path: string, folder: string): boolean {
  return path.includes(`${sep}node_modules${sep}`, folder.length);
}

/** Why Claude Code never opens this file, if so. */
export function whyNotRead(candidate: CandidateFile, context: LintContext): Violation | undefined {
  const { path, agentFolder } = candidate;
  const { version, cwd } = context;
  if (candidate.misplaced) {
    return {
      rule: notRead,
      message: `Claude Code reads no agents from ${displayPath(dirname(path), cwd)}, so this one does not load.`,
      hint: `Move it to ${displayPath(agentFolder.folder, cwd)}.`,
    };
  }
  const comparedPath = agentFolder.plugin ? path.toLowerCase() : path;
  if (!comparedPath.endsWith('.md')) {
    const stem = basename(path).replace(/(?:\.md)?(?:\.\w+)?$/i, '');
    return {
      rule: notRead,
      message:
        'Only files that end in ".md", in lower case, are read, so this agent does not load.',
      hint: `Rename it to ${stem}.md.`,
    };
  }
  if (agentFolder.plugin || behaviourOf(version).readsNodeModules) return undefined;
  if (!isInNodeModules(path, agentFolder.folder)) return undefined;
  return {
    rule: notRead,
    message: `Claude Code ${version} skips node_modules, so this agent does not load.`,
    hint: `Link its folder into ${displayPath(agentFolder.folder, cwd)} under another name.`,
  };
}
