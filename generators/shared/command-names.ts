// Which words of a command line are names, as opposed to values.

/** The word after one of these is a program. */
const STARTS_PROGRAM =
  /^(env|sudo|nohup|time|xargs|cross-env|npx|pnpx|bunx|uvx|(npm|pnpm|yarn|bun) (exec|dlx|x)|(uv|poetry|pdm|pipenv|hatch|pipx|pixi) run|bundle exec|python[\d.]* -m)$/;

/** The word after one of these is a subcommand, or a script of the project. */
const TAKES_SUBCOMMAND = [
  /^(npm|pnpm|yarn|bun|deno|mise|composer|turbo|nx)( run| task)?$/,
  /^(make|just|task|rake|rails|mix|tox|nox|mvnw?|gradlew?|sbt|bazel|cargo|swift|dart|flutter)$/,
  /^(pip3?|uv|poetry|pdm|pipenv|hatch|bundle|gem|brew|apt|apt-get|terraform|helm|kubectl)$/,
  /^(vitest|playwright|cypress|prisma|next|vite|astro|ng|biome|ruff|golangci-lint|alembic)$/,
  /^git( stash| remote| worktree| submodule)?$/,
  /^(docker|podman)( compose| container| image| volume| network)?$|^docker-compose$/,
  /^(gh|glab|aws)( [a-z\d-]+)?$/,
  /^go( mod| tool)?$|^dotnet( ef)?$/,
  /^(php artisan|python[\d.]* manage\.py)$/,
];

/** `leading` is a program's name and the words after it. */
export function startsProgram(leading: string[]): boolean {
  return STARTS_PROGRAM.test(leading.join(' '));
}

export function isSubcommand(word: string, leading: string[]): boolean {
  const command = leading.join(' ');
  return /^[a-z:][\w:.-]*$/i.test(word) && TAKES_SUBCOMMAND.some((start) => start.test(command));
}
