// An agent is not adopted unasked where its guard would keep it from doing what its prompt says.

import { allowFlags, commandAbout } from '../../check/verdict/allow-command.ts';
import { holdsAny, SHELL_TOOLS, toolList } from '../../claude/tools.ts';
import { combinedOverrides } from '../../install/render-again.ts';
import type { Overrides } from '../../lock/lock.ts';
import { UserError } from '../../shared/errors.ts';
import { clipped } from '../../shared/terminal/text.ts';
import { DENY_LISTS } from '../../wiring/hook-kinds.ts';
import { rootOf } from '../../wiring/target.ts';
import type { FoundAgent, Inventory } from './find.ts';
import { lostTools } from './notices.ts';
import { type AdoptionProposal, prepareAdoption } from './prepare.ts';
import { findOrderedEscapes } from './prompt-needs.ts';
import { refusedInPrompt, refusedRuns, refusedWrites } from './refused-calls.ts';

const MOST_SHOWN = 8;
const WIDTH = 76;

interface UnmetOrders {
  /** Each in words. */
  orders: string[];
  /** Those that no flag can allow. */
  stuck: string[];
  /** The flags that allow the others. */
  cure: Overrides;
}

/** Throws an error with the command that settles it. Naming a preset is the user's decision. */
export function refuseUnmetOrders(
  agent: FoundAgent,
  proposal: AdoptionProposal,
  inventory: Inventory,
): void {
  const typed = proposal.request.overrides;
  if (typed.hook || proposal.change.earlier) return;
  const { target } = inventory;
  const unmet = findUnmetOrders(proposal, rootOf(target));
  if (unmet.orders.length === 0) return;

  let flags = combinedOverrides(typed, unmet.cure);
  let { stuck } = unmet;
  if (stuck.length > 0) {
    // The widest preset for its tools refuses the least.
    const hook = holdsAny(agent.fields, SHELL_TOOLS) ? 'work' : 'paths';
    const edit = proposal.policy?.edit ?? [];
    const allowPaths = hook === 'paths' ? edit : typed.allowPaths;
    const wider: Overrides = {
      ...typed,
      hook: allowPaths?.length === 0 ? 'read-only' : hook,
      allowPaths,
    };
    const left = findUnmetOrders(prepareAdoption(agent, wider, inventory), rootOf(target));
    flags = combinedOverrides(wider, left.cure);
    stuck = left.stuck;
  }
  const command = commandAbout({ name: agent.name, target }, 'adopt', toArguments(flags));
  const lead =
    stuck.length > 0
      ? `No flag allows this, so take it out of the prompt:\n${showList(stuck)}\nOr adopt it all the same`
      : 'If it may do that, adopt it with';
  const preset = proposal.record.hook?.kind ?? 'read-only';
  throw new UserError(
    `The guard would keep ${agent.name} from doing what its prompt says:\n${showList(unmet.orders)}`,
    `${lead}:\n  ${command}\nTo adopt it without these powers, name a preset, as in --hook ${preset}.`,
  );
}

function findUnmetOrders(proposal: AdoptionProposal, root: string): UnmetOrders {
  const { fields, body } = proposal.loaded;
  const shown = refusedInPrompt(proposal, root).filter(({ isOrdered }) => isOrdered);
  const commands = [...shown, ...refusedRuns(proposal, root, shown)];
  const writes = refusedWrites(proposal, root);
  const lost = proposal.request.overrides.fields?.tools === undefined ? lostTools(proposal) : [];
  const tools = findOrderedEscapes(body, toolList(fields.skills)).filter((tool) =>
    lost.includes(tool),
  );

  const cure: Overrides = { allowCommands: commands.flatMap(({ allowWith }) => allowWith) };
  const globs = writes.filter(({ canAllow }) => canAllow).map(({ glob }) => glob);
  // A typed path replaces the whole project, so what it may edit already is named again.
  const edit = proposal.policy?.edit ?? [];
  if (globs.length > 0) cure.allowPaths = [...edit, ...globs];
  if (tools.length > 0) cure.fields = { tools: [...toolList(fields.tools), ...tools].join(',') };

  const all = [
    ...commands.map(({ command, allowWith }) => ({
      text: command,
      canAllow: allowWith.length > 0,
    })),
    ...writes.map(({ glob, canAllow }) => ({ text: `write ${glob}`, canAllow })),
    ...tools.map((tool) => ({ text: `use ${tool}, which no guard follows`, canAllow: true })),
  ];
  const stuck = all.filter(({ canAllow }) => !canAllow);
  return { orders: all.map(({ text }) => text), stuck: stuck.map(({ text }) => text), cure };
}

function toArguments(overrides: Overrides): string[] {
  const { hook, fields, allowCommands = [], allowPaths = [], startCheck } = overrides;
  const words = hook ? ['--hook', hook] : [];
  if (fields?.tools !== undefined) words.push('--tools', toolList(fields.tools).join(','));
  words.push(...allowFlags([...new Set(allowCommands)], [...new Set(allowPaths)]));
  for (const { flag, override } of DENY_LISTS) {
    words.push(...(overrides[override] ?? []).flatMap((value) => [flag, value]));
  }
  return startCheck === false ? [...words, '--no-start-check'] : words;
}

export function showList(items: string[]): string {
  const lines = items.slice(0, MOST_SHOWN).map((item) => clipped(item, WIDTH));
  if (items.length > MOST_SHOWN) lines.push(`and ${items.length - MOST_SHOWN} more`);
  return lines.map((line) => `    ${line}`).join('\n');
}
