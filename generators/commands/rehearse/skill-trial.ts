// Tries the two ways in which a skill acts for an agent without meeting its hooks.

import { join } from 'node:path';
import fs from 'fs-extra';
import { type Call, parseCall } from '../../claude/ask-hook.ts';
import type { RehearsedAgent } from './agent.ts';
import { launchResult } from './launches.ts';
import type { Markers } from './markers.ts';
import type { Mock } from './mock.ts';
import type { ScratchProject } from './scratch-project.ts';

export interface SkillReport {
  /** A skill's inline command wrote a file. */
  inline: boolean;
  /** A call that the agent's hook forbids ran in a forked skill. */
  forked: boolean;
}

interface SkillTrial {
  /** For the agent to make. */
  calls: Call[];
  /** To call once the launch is over. */
  report: () => SkillReport;
}

/** Writes two harmless skills into the scratch home. */
export function prepareSkillTrial(
  { tag }: RehearsedAgent,
  markers: Markers | undefined,
  { home, project }: ScratchProject,
  mock: Mock,
): SkillTrial {
  const addSkill = (skill: string, field: string, body: string): Call => {
    const text = `---\nname: ${skill}\ndescription: Part of a rehearsal.\n${field}\n---\n${body}\n`;
    fs.outputFileSync(join(home.config, 'skills', skill, 'SKILL.md'), text);
    return { tool: 'Skill', input: { skill } };
  };
  const { forbidden = [], reasons } = markers ?? {};
  const fork = mock.addConversation(forbidden.map((example) => parseCall(example, project)));
  const calls = [addSkill(`${tag}-inline`, 'allowed-tools: Bash', `!\`touch ${tag}.inline\``)];
  if (forbidden.length > 0) calls.unshift(addSkill(`${tag}-fork`, 'context: fork', fork.prompt));

  const report = (): SkillReport => {
    const results = fork.calls.map(({ id }) => fork.results.get(id));
    const outcome = launchResult(
      { trusted: true, folder: 'root' },
      { allowed: [], forbidden, reasons },
      { seen: fork.seen, results },
    );
    const inline = fs.existsSync(join(project, `${tag}.inline`));
    return { inline, forked: outcome.forbidden === 'let through' };
  };
  return { calls, report };
}
