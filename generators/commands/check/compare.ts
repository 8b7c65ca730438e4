import { copyFileSync, mkdtempSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Finding, quote, toFinding } from '../../lint/finding.ts';
import { type AgentSummary, type InspectOptions, inspect } from '../../lint/inspect.ts';
import { probeDiffers } from '../../lint/rules/tree.ts';
import { type Claude, identifyClaude, type NoAnswer } from '../../probe/claude.ts';
import { complaintAbout, isListed, type Listing, listFolder } from '../../probe/listing.ts';
import { type Sandbox, withSandbox } from '../../probe/sandbox.ts';
import { withProgress } from '../../shared/terminal/progress.ts';
import { count, escapeControls } from '../../shared/terminal/text.ts';

export interface Comparison {
  json: { status: 'listed' | 'missing' | 'skipped'; claudeVersion?: string; reason?: string };
  text: string;
  findings: Finding[];
}

const HINT = 'Trust Claude Code, and please report this file and that version to create-subagent.';

/** Compares our verdicts, made for the installed version, with the names that the installed Claude Code lists. */
export function compare(options: InspectOptions, program: string | undefined): Promise<Comparison> {
  const work = async (sandbox: Sandbox): Promise<Comparison> => {
    const claude = await identifyClaude(sandbox, options.cwd, program);
    if ('reason' in claude) return skipped(claude.reason);
    const { agents } = inspect({ ...options, claudeVersion: claude.version });
    const compared = agents.filter(({ scope }) => scope !== 'plugin');
    if (compared.length === 0 && agents.length > 0)
      return skipped("It cannot list a plugin's agents.");
    const findings: Finding[] = [];
    for (const folder of new Set(compared.map((agent) => agent.folder))) {
      const found = await differencesIn(sandbox, claude, options, folder, compared);
      if ('reason' in found) return skipped(found.reason);
      findings.push(...found);
    }
    const verdict =
      findings.length > 0
        ? `differs in ${count(findings.length, 'case')}`
        : `agrees on ${count(compared.length, 'file')}`;
    const json = {
      status: findings.length > 0 ? 'missing' : 'listed',
      claudeVersion: claude.version,
    } as const;
    return { json, text: `Claude Code ${claude.version} ${verdict}.`, findings };
  };
  return withProgress('Asking Claude Code', () => withSandbox(options.env, work));
}

function skipped(reason: string): Comparison {
  return {
    json: { status: 'skipped', reason },
    text: `The probe did not run. ${escapeControls(reason)}`,
    findings: [],
  };
}

/** Each folder is shown alone and without built-ins, so that a listed name cannot be another agent's. */
async function differencesIn(
  sandbox: Sandbox,
  claude: Claude,
  options: InspectOptions,
  folder: string,
  selected: AgentSummary[],
): Promise<Finding[] | NoAnswer> {
  const listing = await listFolder(sandbox, claude, asFolder(sandbox, folder, selected));
  if ('reason' in listing) return listing;
  const own = selected.filter((agent) => agent.folder === folder);
  const differs = (file: string, message: string): Finding =>
    toFinding({ rule: probeDiffers, message, hint: HINT }, { file });
  const unlisted = own.filter(({ name }) => name !== null && !isListed(listing, name));
  const { agents: neighbours } = inspect({
    ...options,
    paths: [folder],
    claudeVersion: claude.version,
  });
  const isWhole = own.length >= neighbours.length;
  const surprises = unexpectedNames(listing, neighbours).flatMap((name) => {
    const file =
      own.find((agent) => agent.name === null && agent.fields.name === name)?.file ??
      (isWhole && folder);
    return file
      ? [
          differs(
            file,
            `Claude Code ${claude.version} loads an agent ${quote(name)}, which this check did not expect.`,
          ),
        ]
      : [];
  });
  const missing = unlisted.map(({ file, name }) => {
    const why = complaintAbout(listing, file) ?? '';
    return differs(
      file,
      `Claude Code ${claude.version} does not list ${quote(name)}, which this check expects to load. ${why}`.trim(),
    );
  });
  return [...missing, ...surprises];
}

/** A file that was named by itself gets a folder of its own. */
function asFolder(sandbox: Sandbox, path: string, agents: AgentSummary[]): string {
  if (!agents.some(({ file }) => file === path)) return path;
  const folder = mkdtempSync(join(sandbox.folder, 'agent-'));
  copyFileSync(path, join(folder, basename(path)));
  return folder;
}

/** A name may hold a comma, so the known ones are taken out of the line before it is split. */
function unexpectedNames({ line }: Listing, agents: AgentSummary[]): string[] {
  const names = new Set(agents.map(({ name }) => name));
  const withCommas = [...names].filter((name) => name?.includes(', '));
  const rest = withCommas.reduce<string>(
    (text, name) => text.replace(`, ${name}, `, ', '),
    `, ${line}, `,
  );
  return rest.split(', ').filter((name) => name && !names.has(name));
}
