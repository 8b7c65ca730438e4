import { showFindings } from '../../check/show.ts';
import { applyChanges, hasLocalEdits } from '../../install/apply.ts';
import type { ProbeFlags, WriteFlags } from '../../install/flags.ts';
import { planChanges } from '../../install/plan-changes.ts';
import { type Snapshot, withSnapshot } from '../../install/snapshot.ts';
import type { Context, Outcome } from '../../shared/command.ts';
import { displayPath } from '../../shared/paths.ts';
import { effective } from '../../shared/plan/plan.ts';
import { DRY_RUN, planJson, showPlan } from '../../shared/plan/show.ts';
import { clipped, escapeControls, paragraphs, warning, wrap } from '../../shared/terminal/text.ts';
import { findMentions, type Mention } from './mentions.ts';
import { planRename } from './plan.ts';

type RenameFlags = WriteFlags & ProbeFlags;

const MOST_MENTIONS_SHOWN = 20;
const MENTION_WIDTH = 100;

export function run(names: string[], flags: RenameFlags, context: Context): Promise<Outcome> {
  return withSnapshot(flags, context, (snapshot) => rename(snapshot, names, flags, context));
}

async function rename(
  snapshot: Snapshot,
  [from = '', to = '']: string[],
  flags: RenameFlags,
  context: Context,
): Promise<Outcome> {
  const { cwd } = context;
  const change = await planRename(snapshot, from, to, context);
  const planned = await planChanges(snapshot, [change], context);
  const preview = showPlan(effective(planned.plan), cwd);
  const questions = {
    loss: { refusal: hasLocalEdits('renamed') },
    confirm: { preview, question: escapeControls(`Rename ${from} to ${to}?`), byDefault: true },
  };
  const mentions = (await findMentions(snapshot.target, from, planned.plan)).map((mention) => ({
    ...mention,
    file: displayPath(mention.file, cwd),
  }));
  const { plan, json, probe, wasPreviewed } = await applyChanges(
    planned,
    questions,
    flags,
    context,
  );
  const file = displayPath(change.agent.path, cwd);
  return {
    exitCode: probe.failed ? 1 : 0,
    json: {
      ...json,
      files: planJson(effective(plan), cwd),
      agents: [{ name: to, from, file }],
      mentions,
    },
    text: paragraphs([
      !wasPreviewed && preview,
      showFindings(planned.findings, cwd),
      planned.warnings.map(warning).join('\n'),
      probe.text,
      showMentions(mentions, from),
      flags.dryRun ? DRY_RUN : wrap(escapeControls(`Renamed ${from} to ${to}.`)),
    ]),
  };
}

function showMentions(mentions: Mention[], name: string): string {
  if (mentions.length === 0) return '';
  const lines = mentions
    .slice(0, MOST_MENTIONS_SHOWN)
    .map(({ file, line, text }) => `  ${clipped(`${file}:${line}: ${text}`, MENTION_WIDTH)}`);
  const more = mentions.length - MOST_MENTIONS_SHOWN;
  if (more > 0) lines.push(`  and ${more} more, which --json lists`);
  const heading = `These lines still say "${name}". Change those that mean the agent:`;
  return [wrap(escapeControls(heading)), ...lines].join('\n');
}
