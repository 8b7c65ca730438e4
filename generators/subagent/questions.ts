import type { Template } from '../catalog/template.ts';
import { defaultName } from '../catalog/template.ts';
import { nameProblem } from '../render/agent.ts';
import type { Choice, Prompt } from '../shared/terminal/ask.ts';
import { escapeControls } from '../shared/terminal/text.ts';
import { HOOK_KINDS } from '../wiring/files.ts';

const HOOK_LABELS: Record<(typeof HOOK_KINDS)[number], string> = {
  'read-only': 'the shell may only read',
  commands: 'reading, plus commands that you name',
  paths: 'edits only where you say; the shell may only read',
  sql: 'one reading query at a time',
  stub: 'a short script for you to edit',
  none: 'nothing is checked',
};

export function namePrompt(
  template: Template,
  isTaken: (name: string) => string | undefined = () => undefined,
): Prompt {
  return {
    type: 'input',
    name: 'name',
    message: `Name of the ${escapeControls(template.id)} agent`,
    default: escapeControls(defaultName(template)),
    validate: (name: string) => nameProblem(name.trim(), template) ?? isTaken(name.trim()) ?? true,
  };
}

export function hookChoices(): Choice[] {
  return HOOK_KINDS.map((kind) => ({
    value: kind,
    short: kind,
    name: `${kind.padEnd(10)} ${HOOK_LABELS[kind]}`,
  }));
}
