// The files that no wildcard opens: a policy has to name them.
import { expandBraces, matchesGlob } from './globs.ts';

interface SensitiveKind {
  /** Completes "`file` …". */
  description: string;
  /** Tested on the path from the project root. */
  paths: RegExp;
  except?: RegExp;
}

const SECRETS: SensitiveKind = {
  description: 'may hold secrets',
  paths: anyOf(`
      .env .env.* .env-* *.env .dev.vars .dev.vars.* .npmrc .pypirc .netrc .pgpass .git-credentials
      .htpasswd .secrets .vault-token *.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.tfstate
      id_(rsa|dsa|ecdsa|ed25519) (credentials|secrets).(json|yml|yaml|toml) credentials.yml.enc
      service(-|_|)account*.json client_secret*.json kubeconfig
      (.aws|.gnupg|.kube|.secrets|.ssh)/`),
  except:
    /(^|[./_-])(example|sample|template|tmpl|tpl|dist|defaults|schema)(\.\w+)?$|\.(md|[jt]s)$/i,
};

const SENSITIVE_KINDS: SensitiveKind[] = [
  SECRETS,
  {
    description: 'holds instructions or settings for coding agents',
    paths: anyOf(`
      (CLAUDE|AGENTS|AGENT|GEMINI|QWEN|WARP|CRUSH)(|.local|.override).md
      .(cursor|windsurf|cline|roo)rules .cursorignore .roomodes .rules .goosehints .aider.conf.yml
      .mcp.json opencode.(json|jsonc)
      .(agents|amazonq|augment|clinerules|codex|continue|cursor|gemini|junie|kilocode|kiro)/
      .(opencode|qwen|roo|windsurf)/ .vscode/mcp.json .github/copilot-instructions.md
      .github/(agents|chatmodes|copilot|hooks|instructions|prompts|skills)/`),
    // A page of a manual, such as docs/agents.md. The tools look for these names in capitals.
    except: /^[^.].*\/(agents?|gemini|qwen|warp|crush)\.md$/,
  },
  {
    description: 'is configuration that runs by itself',
    paths: anyOf(`
      .(github|gitea|forgejo)/(workflows|actions)/ .(buildkite|circleci|woodpecker)/ .gitlab-ci.yml
      .(travis|drone|woodpecker|gitpod).yml (azure|bitbucket)-pipelines.yml Jenkinsfile
      .(husky|githooks|git-hooks|lefthook)/ .pre-commit-config.yaml .huskyrc* .lintstagedrc*
      (.|)lefthook(|-local).(yml|yaml|toml|json) .envrc (.|)mise(|.local).toml .devcontainer/
      .devcontainer.json .vscode/(tasks|settings).json .pnpmfile.(cjs|mjs) .yarnrc .yarnrc.yml`),
  },
];

/** By its name alone. `file` is a path with forward slashes. */
export function mayHoldSecrets(file: string): boolean {
  return SECRETS.paths.test(file) && !SECRETS.except?.test(file);
}

/** What makes `file` sensitive, unless one of the globs both matches it and names its kind. */
export function unnamedSensitivity(file: string, globs: string[]): string | undefined {
  const name = withoutIgnoredEndings(file);
  const unnamed = SENSITIVE_KINDS.find(({ paths, except }) => {
    if (!paths.test(name) || except?.test(name)) return false;
    return !globs.flatMap(expandBraces).some((glob) => namesKind(glob, paths, file));
  });
  return unnamed?.description;
}

/** `.env*` and `.husky/**` name such files, whatever their wildcards stand for. `*.md` does not. */
function namesKind(glob: string, paths: RegExp, file: string): boolean {
  const spellsName = ['', '_'].some((filler) => paths.test(glob.replace(/[*?]+/g, filler)));
  return spellsName && matchesGlob(glob, file);
}

/** Windows takes `.env.` and `.env::$DATA` for `.env`. */
function withoutIgnoredEndings(file: string): string {
  return file.replace(/[. ]*(::\$DATA)?(?=\/|$)/gi, '');
}

/**
 * Matches these names in any folder and any letter case. `*` stands for any part of a name, `(a|b)`
 * for a choice, and a final `/` for a folder with all that is in it.
 */
function anyOf(names: string): RegExp {
  const patterns = names
    .trim()
    .replaceAll('.', '\\.')
    .replaceAll('*', '[^/]*')
    .split(/\s+/)
    .map((name) => name.replace(/\/$/, '(/.*)?'));
  return new RegExp(`(^|/)(${patterns.join('|')})$`, 'i');
}
