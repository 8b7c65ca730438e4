import { NEWEST_VERSION } from '../../claude/versions.ts';
import type { ProbeFlags } from '../../install/flags.ts';
import { UsageError } from '../../shared/errors.ts';

export interface CheckFlags extends ProbeFlags {
  fix?: boolean;
  dryRun?: boolean;
  trust?: boolean;
  yes?: boolean;
  strict?: boolean;
  config?: string;
  format?: 'github' | 'sarif' | 'markdown';
  base?: string;
  allow?: string[];
  deny?: string[];
  json?: boolean;
  claudeVersion?: string;
}

export function refuseMisuse(flags: CheckFlags): void {
  const { claudeVersion } = flags;
  if (claudeVersion !== undefined && !/^\d+\.\d+\.\d+$/.test(claudeVersion)) {
    throw new UsageError(
      `"${claudeVersion}" is not a version.`,
      `Write it in full, as in --claude-version ${NEWEST_VERSION}.`,
    );
  }
  if (flags.json && flags.format) {
    throw new UsageError('--json and --format are two different outputs.', 'Pass one of them.');
  }
  if (flags.dryRun && !flags.fix) {
    throw new UsageError('Without --fix, check writes nothing anyway.', 'Pass --fix --dry-run.');
  }
  if (flags.trust && !flags.fix && flags.base === undefined) {
    throw new UsageError(
      '--trust consents to more power, which only --fix gives and only --base finds.',
      'Pass --fix --trust, or --strict --base REF --trust.',
    );
  }
  if (flags.base !== undefined && flags.format === 'sarif') {
    throw new UsageError(
      '--format sarif cannot show the changes that --base finds.',
      'Pass --format markdown or github.',
    );
  }
  const { fix, format, base, config, probe, requireProbe } = flags;
  if ((flags.allow || flags.deny) && (fix || format || base || config || probe || requireProbe)) {
    throw new UsageError(
      '--allow and --deny only ask one guard, so they do not go with the flags of a full check.',
      'Run the two as separate commands.',
    );
  }
  if (flags.config === '') {
    throw new UsageError('--config is empty.', 'Name a file or a source, or leave the flag out.');
  }
}
