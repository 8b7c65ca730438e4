import type { Arg } from '../types.ts';

/**
 * Tools that answer `--version` and `--help` without loading the project's code.
 * Left out on purpose: mvn, gradle, pytest, poetry, bundle and composer, which load it first.
 */
const KNOWN_TOOLS = `
  awk aws bash brew bun cargo cc clang claude cmake conda curl dart deno docker docker-compose
  dotnet elixir fd ffmpeg find g++ gcc gcloud gem gh git grep java javac jq make mongosh mysql
  ninja node npm npx ollama pandoc perl php pip pip3 pipx pnpm podman postgres prettier protoc
  psql pyenv python python3 redis-cli redis-server rg ruby ruff rustc rustup sed shellcheck sort
  sqlite3 swift tar terraform tree tsc uv wget xz yarn yq zsh`.split(/\s+/);

const OTHER_QUESTIONS = [
  /^(node|npm|pnpm|yarn|bun|ruby|php|perl|tsc|docker|gem) -v$/,
  /^(python[\d.]*|pip3?|rustc|cargo|uv|psql|tmux) -V$/,
  /^(java|javac|ffmpeg|ffprobe|xcodebuild) -version$/,
  /^(gh|go|helm|openssl|terraform|zig) version$/,
  /^python3\.\d+ --version$/,
  /^kubectl version --client$/,
  /^docker compose --version$/,
  /^dotnet --(info|list-sdks|list-runtimes)$/,
  /^brew --prefix$/,
];

export function asksVersion(program: string, args: Arg[]): boolean {
  if (!args.every((arg) => arg.exact && !arg.text.includes(' ')) || /\s|^$/.test(program)) {
    return false;
  }
  const question = args.map((arg) => arg.text).join(' ');
  if (KNOWN_TOOLS.includes(program) && ['--version', '--help'].includes(question)) return true;
  return OTHER_QUESTIONS.some((form) => form.test(`${program} ${question}`));
}
