import { findDelegationRule } from '../../claude/permissions.ts';
import type { Settings, SettingsFile } from '../../claude/settings.ts';
import { displayPath } from '../../shared/paths.ts';
import type { Locator } from '../position.ts';
import { defineRule, quote, type Violation } from '../rule.ts';

export const invalidSettings = defineRule({
  id: 'invalid-settings',
  severity: 'warning',
  summary: 'Claude Code skips a settings file that is not valid',
});

export function settingsProblems({ files }: Settings): Violation[] {
  const skipped = files.filter(({ error, layer }) => error && layer !== 'managed');
  return skipped.map((file) => ({
    rule: invalidSettings,
    elsewhere: file,
    at: mistakeLocator(file),
    message: `Claude Code skips this file, with its hooks and permissions: ${file.error}.`,
    hint: file.invalidKey
      ? 'Fix or remove that setting.'
      : 'Fix the file. JSON allows no comments and no trailing commas.',
  }));
}

function mistakeLocator({ invalidKey, errorOffset = 0 }: SettingsFile): Locator {
  return invalidKey ? { text: `"${invalidKey}"` } : { offset: errorOffset };
}

export const agentDenied = defineRule({
  id: 'agent-denied',
  severity: 'error',
  summary: 'Settings forbid delegating to the agent',
  *check({ agentFolder, powers, name, cwd }) {
    if (powers.isMainThread) return;
    const cause = findDelegationRule(powers.session?.rules ?? [], name)?.file;
    if (!cause) return;
    // The user's own settings are no fault of the project, so the finding stands in them.
    const isUsers = cause.layer === 'user' && agentFolder.scope !== 'user';
    yield {
      elsewhere: isUsers ? cause : undefined,
      at: isUsers ? { text: 'deny' } : { key: 'name' },
      message: `${quote(name)} is denied in ${displayPath(cause.file, cwd)}, so Claude Code lists it but never starts it.`,
      hint: 'Remove the rule from "permissions.deny", or remove the agent.',
    };
  },
});
