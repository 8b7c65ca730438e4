import { basename } from 'node:path';
import { type AgentFolder, agentFoldersFrom } from '../claude/folders.ts';
import type { Fields } from '../claude/frontmatter.ts';
import { loadAgent, MAX_FILE_BYTES, TOO_LARGE } from '../claude/loader.ts';
import { Disk } from '../shared/disk.ts';
import { UserError } from '../shared/errors.ts';
import { didYouMean } from '../shared/terminal/suggest.ts';
import { walk } from '../shared/walk.ts';

/** An agent file, as the model of the loader reads it. */
export interface AgentFile {
  name: string;
  file: string;
  home: AgentFolder;
  text: string;
  fields: Fields;
  body: string;
  /** Why it does not load. Such a file is never shown to Claude Code, since nobody can say what it would start. */
  flaw?: string;
}

/** The files of the named agents, in any scope, or else of every project agent. */
export function findCast(
  names: string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
  version: string,
): AgentFile[] {
  const disk = new Disk();
  const homes = agentFoldersFrom(disk, cwd, env).filter(
    ({ scope }) => scope === 'project' || names.length > 0,
  );
  const files = homes.flatMap((home) => filesIn(disk, home, version));
  const winningHome = new Map(
    files
      .filter(({ flaw }) => !flaw)
      .reverse()
      .map(({ name, home }) => [name, home]),
  );
  const order = (home: AgentFolder): number => homes.indexOf(home);
  const active = files.filter(
    ({ name, home }) => order(home) <= order(winningHome.get(name) ?? home),
  );
  const known = [...new Set(active.map(({ name }) => name))];
  if (known.length === 0) {
    throw new UserError(
      'There is no agent to rehearse here.',
      'Make one with `npm create subagent`, or name one of user scope. `check` tells why a file is not an agent.',
    );
  }
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UserError(`There is no agent named "${unknown}".`, didYouMean(unknown, known));
  return active.filter(({ name }) => names.length === 0 || names.includes(name));
}

function filesIn(disk: Disk, home: AgentFolder, version: string): AgentFile[] {
  return walk(disk, home.folder, (folder) => basename(folder) !== 'node_modules')
    .filter(({ path, obstacle }) => !obstacle && path.endsWith('.md'))
    .flatMap(({ path: file }): AgentFile[] => {
      const blank = { name: basename(file, '.md'), file, home, text: '', fields: {}, body: '' };
      const content = disk.read(file, MAX_FILE_BYTES);
      if ('failure' in content) {
        const flaw =
          content.failure === 'too-large'
            ? TOO_LARGE.reason
            : `It cannot be read (${content.failure}).`;
        return [{ ...blank, flaw }];
      }
      const loaded = loadAgent(content.text, version);
      const { fields, body } = loaded;
      if (loaded.loads) return [{ ...blank, name: loaded.name, text: content.text, fields, body }];
      // A README among the agents is not a broken agent.
      if (loaded.cause === 'no-frontmatter' && !/^\W*name:/m.test(content.text.slice(0, 1000)))
        return [];
      const name = typeof fields.name === 'string' && fields.name ? fields.name : blank.name;
      return [{ ...blank, name, flaw: loaded.reason }];
    });
}
