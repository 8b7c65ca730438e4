// What earlier releases wrote, as digests. A repo's own lock proves nothing: whoever can change the
// guard can change the lock too. Each release adds its row to the next.

interface Release {
  version: string;
  /** The format of its hook entries. */
  format: number;
  /** By file name, the `sharedDigest` of each shared file. The skill differs by kind of target. */
  files: Record<string, string[]>;
}

export const RELEASES: Release[] = [
  {
    version: '0.1.0',
    format: 1,
    files: { 'guard.cjs': ['0ebc9c5e125b269a'], 'unbash.cjs': ['22938f4ac379ba90'] },
  },
  {
    version: '0.2.0',
    format: 2,
    files: {
      'guard.cjs': ['465ac820120cf056'],
      'unbash.cjs': ['88618c28afd60370'],
      'hook.sh': ['79d695a9f9f0a405'],
      'hook.ps1': ['f931d27d3b79de2b'],
      'check.cjs': ['5f2d8a192f4e5a60'],
      'SKILL.md': ['2effa37c51bfb273', '9bef3e1517d8aff1', '0f83b510837ea0b5', 'dbd333cc0f7618cb'],
    },
  },
];

/** The hook commands of format 2: in an agent, then in settings, for each kind of target. */
export const FORMAT_2_COMMANDS = [
  '3d7ce694ff8cfbc8',
  'f49f8df71074d20a',
  'd553a4864656e43b',
  'e4f1488d31fa84fe',
  'acb5d3d9e4ad562e',
  'a529b32c9bc8b03b',
];
