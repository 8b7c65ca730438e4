// What the user must know of an adoption, beyond what the agent may then run and edit.

import { fieldsOf } from '../../agent/frontmatter.ts';
import { buildPowers, holds, type Powers } from '../../agent/powers/powers.ts';
import { editNotice, policyOf } from '../../catalog/render/policy.ts';
import { suggestGlob } from '../../check/adopt-hint.ts';
import type { Session } from '../../claude/session.ts';
import { EDIT_TOOLS, holdsAny, SHELL_TOOLS, toolsNamedIn } from '../../claude/tools.ts';
import { meantTools } from '../../install/adopt/intent.ts';
import { readToolRules } from '../../install/adopt/record.ts';
import { recordedPowers } from '../../install/powers.ts';
import { shellWord } from '../../shared/terminal/command-line.ts';
import { listed } from '../../shared/terminal/text.ts';
import type { AdoptionProposal } from './prepare.ts';
import { findWriteOrders } from './prompt-needs.ts';

/** From the files as they will be, since those on disk may hold edits that the record does not. */
export function proposedPowers({ record, change }: AdoptionProposal, session?: Session): Powers {
  return recordedPowers(record, {
    text: change.agent.after,
    policyText: change.files[0]?.after,
    session,
  });
}

/** The tools that the agent's own file gives it and that it will not have. */
export function lostTools(proposal: AdoptionProposal): string[] {
  const before = buildPowers({ fields: fieldsOf(proposal.request.adopted.original) });
  const after = proposedPowers(proposal);
  const lost = before.tools.filter((tool) => !holds(after, tool));
  return before.all ? [...lost, 'MCP tools that are not listed'] : lost;
}

export function listNotices(proposal: AdoptionProposal, root: string): string[] {
  const { request, record } = proposal;
  const { name, adopted, overrides } = request;
  const fields = fieldsOf(record.text);
  const policy = policyOf(record);
  const lost = lostTools(proposal);
  const isProposed = overrides.fields?.tools === undefined;
  const notices: string[] = [];

  if (!policy) {
    notices.push(
      'It has no shell or editing tool, so it needs no guard. `status` will say if it gains one.',
    );
  }
  if (proposal.hasBrokenHook) {
    notices.push(
      'A hook of its own does not work, and `status` fails until you fix or delete it. `check` says why.',
    );
  }
  if (isProposed && lost.includes('Agent') && wasMeantToDelegate(adopted.original)) {
    notices.push(
      'It can no longer start other agents, since they would run outside its guard. --tools can keep Agent.',
    );
  }
  if (isProposed && lost.includes('Skill') && namesSkill(adopted.original)) {
    notices.push(
      'It loses Skill, since a skill can run commands and edit files unchecked. To give it one skill, list that under "skills".',
    );
  }
  const lostEditors = lost.filter((tool) => EDIT_TOOLS.includes(tool));
  if (isProposed && adopted.readsOnly && lostEditors.length > 0 && !holdsAny(fields, EDIT_TOOLS)) {
    notices.push('Its job seems to be reading, so it gets no editing tool.');
  }
  if (policy?.edit.includes('**') && !overrides.allowPaths && !adopted.policy) {
    const [ordered] = findWriteOrders(proposal.loaded.body);
    const example = ordered || suggestGlob(root);
    const flag = example ? `--allow-path ${shellWord(example)}` : '--allow-path';
    notices.push(`It may edit the whole project. To narrow that, add ${flag}.`);
  }
  const runsNothing = policy?.shell !== 'work' && policy?.run.length === 0;
  if (runsNothing && policy.edit.length > 0 && holdsAny(fields, SHELL_TOOLS)) {
    notices.push(
      'It cannot run tests or builds. --allow-command allows one, and --hook work most.',
    );
  }
  const { unusable } = readToolRules(request);
  if (policy && unusable.length > 0) {
    const reasons = unusable.map(({ entry, problem }) => `${entry} (${problem})`);
    notices.push(`Its policy leaves out ${listed(reasons)}.`);
  }
  const cannotEdit = editNotice(name, fields, policy);
  return cannotEdit ? [...notices, cannotEdit] : notices;
}

/** A list under a misspelt key shows that its author did not mean the agent to have Agent. */
function wasMeantToDelegate(text: string): boolean {
  const meant = meantTools(fieldsOf(text));
  return meant.length === 0 || meant.includes('Agent');
}

function namesSkill(text: string): boolean {
  const fields = fieldsOf(text);
  return [...toolsNamedIn(fields.tools), ...meantTools(fields)].includes('Skill');
}
