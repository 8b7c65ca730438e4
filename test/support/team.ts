import { pathToFileURL } from 'node:url';
import { stringify } from 'yaml';
import { project } from './project.ts';

export const PROMPT = 'You check things.\n\nStep one.\nStep two.\nStep three.\n\nReport briefly.\n';

/** The files of an entry named `checker`, with these parts changed. */
export function checker({ frontmatter = {}, prompt = PROMPT, ...rest } = {}) {
  const entry = {
    summary: 'Checks things',
    frontmatter: {
      description: 'Checks things. Use after changes.',
      tools: ['Read'],
      model: 'haiku',
      ...frontmatter,
    },
    template: 'checker.md.ejs',
    ...rest,
  };
  return { 'registry/checker.yaml': stringify(entry), 'templates/checker.md.ejs': prompt };
}

/** A team's template repo: real git, reached by a URL. */
export function team(files) {
  const repo = project(files, { name: 'team' });
  const publish = (more = {}, tag = undefined) => {
    repo.write(more);
    const commit = repo.commit();
    if (tag) repo.git('tag', tag);
    return commit;
  };
  return { ...repo, url: pathToFileURL(repo.root).href, first: publish({}, 'v1'), publish };
}
