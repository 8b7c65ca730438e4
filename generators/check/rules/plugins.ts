import { dirname, resolve } from 'node:path';
import { IGNORED_IN_PLUGINS } from '../../claude/fields.ts';
import { GUARD_EVENTS } from '../../claude/hook-shape.ts';
import {
  type ManifestDefect,
  manifestDefect,
  manifestFileOf,
} from '../../claude/plugin-manifest.ts';
import { type JsonFile, readJson } from '../../claude/settings.ts';
import { behaviourOf, TESTED_VERSIONS } from '../../claude/versions.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { isMap } from '../../shared/values.ts';
import type { LintContext } from '../agent.ts';
import { about, defineRule, quote, type Violation } from '../rule.ts';

export const pluginIgnoresField = defineRule({
  id: 'plugin-ignores-field',
  severity: 'warning',
  summary: "The field has no effect in a plugin's agent",
  *check({ agentFolder, loaded: { fields } }) {
    if (!agentFolder.plugin) return;
    const { hooks } = fields;
    const hasGuard = isMap(hooks) && GUARD_EVENTS.some((event) => event in hooks);
    for (const key of IGNORED_IN_PLUGINS.filter((field) => field in fields)) {
      const losesGuard = key === 'hooks' && hasGuard;
      yield {
        severity: losesGuard ? 'error' : 'warning',
        at: { key },
        ...about(
          key,
          (keys) =>
            `Claude Code ignores ${keys} in a plugin's agent${losesGuard ? ', so its guard never fires' : ''}.`,
        ),
        hint: losesGuard
          ? `Keep the agent in .claude/agents, and make the plugin with ${inlineCommand('export')}.`
          : 'Remove what is ignored, or install the agent in .claude/agents instead.',
      };
    }
  },
});

export const pluginManifest = defineRule({
  id: 'plugin-manifest',
  severity: 'error',
  summary: "Claude Code rejects the plugin's manifest",
});

interface ManifestCheck {
  /** None of the plugin's agents loads. */
  isRejected: boolean;
  violations: Violation[];
}

export function checkManifest(context: LintContext, root: string): ManifestCheck {
  const manifest = readJson(context.disk, manifestFileOf(root));
  const defectOn = (version: string): ManifestDefect | undefined =>
    manifestDefect(manifest, behaviourOf(version));
  const defect = defectOn(context.version);
  if (defect) return { isRejected: true, violations: [rejection(manifest, defect, 'Claude Code')] };

  const violations = missingAgentFiles(context, manifest);
  const failing = TESTED_VERSIONS.filter(defectOn);
  const elsewhere = failing[0] && defectOn(failing[0]);
  if (elsewhere) {
    const violation = rejection(manifest, elsewhere, `Claude Code ${failing.join(' and ')}`);
    violations.push({ ...violation, severity: 'warning' });
  }
  return { isRejected: false, violations };
}

function rejection(manifest: JsonFile, { key, problem }: ManifestDefect, who: string): Violation {
  return {
    rule: pluginManifest,
    elsewhere: manifest,
    at: key ? { text: `"${key}"` } : undefined,
    message: `${problem}. ${who} rejects the whole plugin, so none of its agents loads.`,
    hint:
      key === 'agents'
        ? 'Remove "agents" to load all of the agents folder, or list each file, as in "./agents/reviewer.md".'
        : 'Fix the manifest. "claude plugin validate" checks the rest of it.',
  };
}

function missingAgentFiles({ disk }: LintContext, manifest: JsonFile): Violation[] {
  const root = dirname(dirname(manifest.file));
  const paths = [manifest.values.agents ?? []].flat().map(String);
  return paths
    .filter((path) => !disk.kind(resolve(root, path)))
    .map((path) => ({
      rule: pluginManifest,
      elsewhere: manifest,
      at: { text: path },
      message: `${quote(path)} does not exist, so that agent does not load.`,
      hint: 'Correct the path. It starts at the top folder of the plugin, and takes no wildcards.',
    }));
}
