// What a command is known to do.
import { parseEntry, type RunEntry, stepsOf } from './entries.ts';

/** Programs that start the command that follows them. */
const STARTERS =
  /^(env|sudo|doas|nohup|nice|time|timeout|command|builtin|exec|xargs|watch|stdbuf|setsid|cross-env|dotenv|npx|pnpx|bunx|uvx|corepack|(npm|pnpm|yarn|bun) (exec|dlx|x)|(uv|poetry|pdm|pipenv|hatch|pipx|conda|pixi|mise|uv tool) run|(bundle|mise|composer) exec)( |$)/;

/** With any arguments, these run any program or code. */
const RUNS_ANYTHING =
  /^((ba|z|da|k|c|tc|fi)?sh|pwsh|powershell|cmd|eval|source|\.|node|tsx|ts-node|deno( run| eval)?|bun( run)?|python[\d.]*|py|ruby|perl|php|lua|Rscript|java|osascript|[gm]?awk|sed|(find|fd)( .*)?|ssh|git( config)?|gh( alias| extension)?|npm|pnpm|yarn|uv|poetry|pdm|pipenv|hatch|pip3?|pipx|conda|bundle|composer|cargo|go( run)?|dotnet|make|just|mvnw?|gradlew?|mix|rake|tar|rsync|vim?|sqlite3|psql|(docker|podman)( compose)?( run| exec)?|kubectl( exec| run)?)$/;

const WRITERS =
  /^(rm|rmdir|mv|cp|ln|mkdir|touch|chmod|chown|tee|truncate|dd|install|patch|shred|unlink|kill|pkill|killall|sudo|rsync|scp|wget|unzip)( |$)/;
const WRITING_VERBS =
  /^(git|gh|npm|pnpm|yarn|bun|pip3?|python3? -m pip|uv|poetry|cargo|go|bundle|composer|brew|apt|apt-get|docker|kubectl|terraform|helm)( [a-z]+)? (add|am|apply|checkout|cherry-pick|ci|clean|clone|close|comment|commit|create|delete|destroy|down|edit|fetch|i|init|install|kill|merge|mv|pop|prune|publish|pull|push|rebase|remove|reset|restore|revert|rm|stop|switch|sync|tidy|uninstall|up|update|upgrade)( |$)/;
const WRITING_OPTIONS = / --(fix|write|in-place|update-?[sS]napshots?)( |=|$)|^(sed|perl) -\w*i/;

/** Whether the entry lets the agent run any program at all, as `bash *` and `npx *` do. */
export function opensEverything(entry: RunEntry): boolean {
  const { line, takesArguments } = parseEntry(entry);
  const last = stepsOf(line).at(-1);
  if (!takesArguments || !last) return false;
  // Options, durations and variables name no command, and nor does the value of git's -C.
  const words = last.words.map((word) => word.text);
  const names = words.filter(
    (word, index) => !/^[-\d]|=/.test(word) && !/^(-C|--filter|-F)$/.test(words[index - 1] ?? ''),
  );
  let command = names.join(' ');
  for (;;) {
    command = withoutFolder(command);
    if (!STARTERS.test(command)) return command === '' || RUNS_ANYTHING.test(command);
    command = command.replace(STARTERS, '');
  }
}

/** Whether a simple command that the guard refused is one that plainly changes something. */
export function isKnownWriter(words: string[]): boolean {
  const command = withoutFolder(words.join(' '));
  return [WRITERS, WRITING_VERBS, WRITING_OPTIONS].some((pattern) => pattern.test(command));
}

function withoutFolder(command: string): string {
  return command.replace(/^\S*\//, '').replace(/^(\S+)\.exe\b/, '$1');
}
