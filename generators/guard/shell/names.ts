/*
 * A program sees a variable only if it is exported, and the guard refuses `export` and `set -a`.
 * So a name is unsafe only if the shell itself obeys it, or if it was exported before the command.
 */

/** The variables of bash and zsh. In zsh, `path` is PATH. */
const SHELL_VARIABLES = anyOfNames(String.raw`
  _ ARGC ARGV0 BASH\w* BAUD CHILD_MAX COLUMNS COMP(_\w+|REPLY) COPROC\w* CORRECT_\w+ CPUTYPE
  DIRSTACK\w* EGID EMACS ENV EPOCH\w+ ERRNO EUID \w*IGNORE\w* FCEDIT FUNC(NAME|NEST) GID GLOBSORT
  GROUPS HIST\w+ HOST(FILE|NAME|TYPE)? IFS INSIDE_EMACS KEYBOARD_HACK KEYTIMEOUT LINENO LINES
  LISTMAX LOGCHECK LOGNAME MACHTYPE MAIL(CHECK)? MAPFILE MATCH MBEGIN MEND \w*NULLCMD OLDPWD
  OPT(ARG|ERR|IND) OSTYPE PERIOD PIPESTATUS POSIX\w* POSTEDIT PPID R?PS\d \w*PROMPT\w* PSVAR PWD
  S?RANDOM READLINE_\w+ REPLY REPORT(MEMORY|TIME) SAVEHIST SECONDS SHELL\w* SHLVL STTY TEXTDOMAIN\w*
  TIME(FMT|FORMAT) TMOUT TRY_BLOCK_\w+ TTY\w* UID USERNAME VENDOR WATCH\w* WORDCHARS ZBEEP ZDOTDIR
  Z(LE|SH)_\w+
  [gs]?aliases argv auto_resume builtins commands dirstack (dis|zle|zsh)_\w+ epochtime errnos
  fignore func\w{4,} \w+_functions histchars history\w* job(dirs|states|texts) keymaps langinfo
  mapfile modules nameddirs options parameters patchars (|f|cd|man|mail|module_)path pipestatus
  prompt psvar reswords signals status sysparams termcap terminfo userdirs usergroups watch
  widgets`);

/** The agent's shell can have exports that the hook lacks, so what programs obey is ruled out. */
const PROGRAM_VARIABLES = anyOfNames(String.raw`
  (ANTHROPIC|APT|ASDF|AWS|BUN|BUNDLE|CARGO|CGO|COMPOSE|CONDA|COREPACK|CURL|DBUS|DENO|DOCKER|DOTNET|
  DYLD|GCONV|GEM|GH|GIT|GITHUB|GLIBC|GRADLE|GREP|HOMEBREW|JAVA|JDK|JEST|JQ|LC|LD|MALLOC|MAVEN|MISE|
  NODE|NPM|NVM|OPENSSL|PHP|PIP|PNPM|POETRY|PYENV|PYTEST|RAILS|RBENV|RIPGREP|SQLITE|SSH|SSL|SUDO|
  SYSTEMD|TAR|TF|UV|VOLTA|XDG|YARN|npm)_\w+
  (CLAUDE|LESS|MAKE|PERL|PG|PSQL|PYTHON|RUBY|RUST|TERM)\w*
  GO(ARCH|AUTH|BIN|\w*CACHE\w*|DEBUG|ENV|INSECURE|OS|PRIVATE|ROOT|\w*SUMDB|TOOLCHAIN|VCS|WORK)
  ([A-Z]*|MODULE_|\w*LIBRARY_|\w*(CONFIG|INCLUDE)_)PATH (?!SRC$)[A-Z]{3,}RC
  \w*(ASKPASS|BROWSER|EDITOR|FLAGS|HOME|OPTIONS|OPTS|PAGER|PROXY|_proxy|TMPDIR|_ENV|_TOKEN)
  APPDATA BZIP2? CC CI CXX DATABASE_URL DEBUG DISPLAY GZIP KUBECONFIG LANG LANGUAGE LOCALAPPDATA
  MAGIC MSYS\w* PATHEXT TAPE TEMP TMP TMPPREFIX TMPSUFFIX TZ UNZIP\w* USER USERPROFILE VISUAL XZ_\w+
  ZIPINFO\w*`);

/** Whether setting this variable changes nothing but what `$name` gives. */
export function isOwnName(name: string): boolean {
  if (!/^[a-z]\w*$/i.test(name) || Object.hasOwn(process.env, name)) return false;
  return !SHELL_VARIABLES.test(name) && !PROGRAM_VARIABLES.test(name);
}

/** White space separates the names, except after a `|`. */
function anyOfNames(names: string): RegExp {
  const alternatives = names.trim().replace(/\|\s+/g, '|').split(/\s+/);
  return new RegExp(`^(${alternatives.join('|')})$`);
}
