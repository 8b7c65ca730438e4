// The skills that come with a template. Their files are among those of the agent's record.

import { join } from 'node:path';
import fs from 'fs-extra';
import { writeYaml } from '../agent/frontmatter.ts';
import { inlineCommands, parseSkill } from '../claude/skills.ts';
import type { AgentRecord, Lock } from '../lock/lock.ts';
import { isEncoded } from '../shared/read.ts';
import { digest } from '../shared/values.ts';
import type { Target } from '../wiring/target.ts';

/** Text and pictures, which nothing runs. */
const INERT_FILE = /\.(md|txt|csv|png|jpe?g|gif|webp|pdf)$/i;
/** With these, a skill runs commands, skips approvals or starts an agent of its own. */
const RUNNING_FIELDS = ['allowed-tools', 'hooks', 'context', 'agent'];

/** The folder of the skill that a record's file belongs to, such as `skills/style`. */
export function skillFolder(file: string): string | undefined {
  return /^skills\/[^/]+/.exec(file)?.[0];
}

export function skillFolders({ files = {} }: AgentRecord): string[] {
  return [...new Set(Object.keys(files).flatMap((file) => skillFolder(file) ?? []))];
}

/** A skill that the project had before stays its own, and the agent preloads that one. */
export function withoutProjectSkills(record: AgentRecord, target: Target, lock: Lock): AgentRecord {
  const isInstalled = (folder: string): boolean =>
    Object.values(lock.agents).some(({ files = {} }) => `${folder}/SKILL.md` in files);
  const own = skillFolders(record).filter(
    (folder) => !isInstalled(folder) && fs.existsSync(join(target.folder, folder, 'SKILL.md')),
  );
  if (own.length === 0) return record;
  const { files = {}, ...rest } = record;
  const kept = Object.entries(files).filter(([file]) => !own.includes(skillFolder(file) ?? ''));
  return kept.length > 0 ? { ...rest, files: Object.fromEntries(kept) } : rest;
}

/** What a skill's file can run, as the user is shown it. Empty if it runs nothing. */
export function runnablePart(file: string, text: string): string {
  if (!file.endsWith('/SKILL.md')) {
    if (INERT_FILE.test(file) && !text.startsWith('#!')) return '';
    return isEncoded(text) ? `(binary, digest ${digest(text)})` : text;
  }
  const fields = Object.entries(parseSkill(text).fields).filter(([key]) =>
    RUNNING_FIELDS.includes(key),
  );
  const head = fields.length > 0 ? writeYaml(Object.fromEntries(fields), 'lines') : '';
  return (
    head +
    inlineCommands(text)
      .map((command) => `!\`${command}\`\n`)
      .join('')
  );
}
