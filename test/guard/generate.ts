import fc from 'fast-check';
import { GIT_READERS } from '../../generators/guard/programs/git-options.ts';
import { BASH, findProgram } from '../support/platform.ts';

/** The shells that Claude Code runs commands in, as far as this machine has them. */
export const SHELLS = findProgram('zsh') ? [BASH, 'zsh'] : [BASH];

// Every word here stays inside the scratch repo, so a fault in the guard can harm nothing else.
const oneOf = (text, separator = /\s+/) => fc.constantFrom(...text.trim().split(separator));

const HARMLESS = oneOf(
  `a.txt b.txt src src/a.ts HEAD HEAD~1 main topic new 1 . ./* *.txt -- - "" list show a.b c`,
);

/** Each of these makes some program write, if it gets through. */
const TRAP_WORDS = [
  ...`--output=out -oout -i -delete --pre=./helper.sh -O./helper.sh * >out {a.txt,-oout} '-o'out \\-oout new`.split(
    ' ',
  ),
  ...[
    '-D topic',
    '-fprint out',
    'a.txt out',
    'a.b c',
    '$(cat list)',
    '"$(git merge-base main nothing)"-oout',
  ],
  ...[
    "'w out'",
    "'s/[^/]/b/w out'",
    "'s/[^]]/b/w out'",
    "'1e ./helper.sh'",
    `'{print > "out"}'`,
    '-exec ./helper.sh \\;',
  ],
];
const TRAPS = fc.constantFrom(...TRAP_WORDS);
const SCRIPTS = oneOf(
  `p ¦ 's/[/]/b/' ¦ '$1 > 0 {print ">"}' ¦ $(git merge-base main HEAD) ¦ "$f" ¦ $f ¦
  $FILE ¦ $((1 - 2)) ¦ \${f/a/b} ¦ $(git describe --tags) ¦ 2>&1 ¦ >/dev/null ¦ <a.txt ¦ {} ¦ \\; ¦ +`,
  /\s*¦\s*/,
);

/** A program with the options that the guard accepts for it, or that come close. */
const PROGRAMS = [
  ...Object.entries(GIT_READERS).map(([name, options]) => [
    `git ${name}`,
    options.replace(/[=:?](?=\s|$)|-#/g, ''),
  ]),
  ['git branch', '-a -r -v -l --list --contains --merged --sort --format --color --points-at'],
  ['git tag', '-l -n --contains --sort -i --format'],
  ['git stash', 'list show -p -S --grep pop'],
  ['git config', '--get --list --local -f --default get set'],
  ['git reflog', 'show expire delete --all -n'],
  ['git remote', '-v get-url add'],
  ['git symbolic-ref', '--short -q refs/heads/topic'],
  ['sort', '-u -k -t -r'],
  ['uniq', '-c -f -s'],
  ['xxd', '-a -c -l -ac'],
  ['sed', '-n -e -E -s'],
  ['awk', '-F -v'],
  ['grep', '-r -e -A -f --include'],
  ['rg', '-e -g -r --files'],
  ['find .', '-name -type f -exec sort uniq -print -printf -o'],
  ['cat list | xargs', '-I{} -n1 sort uniq cat grep git diff'],
  ['timeout 5', 'sort env command git stash cat'],
  ['printf', '%s %n -v %d'],
  ['/usr/bin/sort', '-u -k'],
  ['tar', 'tf xf cf -tf -xf -xOf -t -x -O -f -v a.tar a.tar'],
  ['gzip', '-c -d -l -t -dc -9 a.gz'],
  ['unzip', '-l -p -q -t -o a.zip a.zip'],
  ['bash', '-n -n +n helper.sh helper.sh'],
];

const program = fc.constantFrom(...PROGRAMS).chain(([name, options]) => {
  const word = fc.oneof(
    oneOf(options || '-h'),
    oneOf(options || '-h'),
    HARMLESS,
    HARMLESS,
    TRAPS,
    SCRIPTS,
  );
  return fc.array(word, { maxLength: 5 }).map((words) => [name, ...words].join(' '));
});

/**
 * Every trap on every program that could fall for one, since chance alone would miss some pairs.
 */
export const tempting = PROGRAMS.map(([name]) => name)
  .filter((name) => !GIT_READERS[name.slice(4)] || /^git (diff|log|grep|blame)$/.test(name))
  .flatMap((name) => TRAP_WORDS.flatMap((trap) => [`${name} ${trap}`, `${name} ${trap} a.txt`]));

const FRAMES = oneOf(
  `A ¦ A; B ¦ A && B ¦ A || B ¦ A | B ¦ (cd trap; A); B ¦ cd trap && A ¦ f=-oout; A ¦ f=a.txt; A ¦ echo "$(A)" ¦
  for f in *; do A; done ¦ cd trap; for f in *; do A; done ¦ cat list | while read f; do A; done ¦ if A; then B; fi ¦
  A $(find src) ¦ A $(find spaced) ¦ A $(git ls-files) ¦ find src -type f | xargs A ¦
  for f in $(find src -type f); do A $f; done ¦ cd trap; grep -rl '' | xargs A ¦
  for f in $(git log --format=%h); do A $f; done ¦ git rev-list HEAD | xargs A ¦
  rg -l '' src | xargs A ¦ cd trap; rg -l '' | xargs A ¦
  for f in spaced/*; do A $f; done ¦ FILE=-oout; A ¦ f=$(wc -l <a.txt); A ¦
  case $f in a) f=-oout;; *) A;; esac; B ¦ [[ -f a.txt && $(A) =~ ^a ]] || B ¦
  A <<'END'\n$(touch out)\nEND ¦ cat <<END\n$(A)\nEND`,
  /\s*¦\s*/,
);

/** Programs with a mix of accepted and dangerous words, in lists, pipes and loops. */
export const composed = fc
  .tuple(FRAMES, program, program)
  .map(([frame, a, b]) => frame.replace(/[AB]/g, (slot) => (slot === 'A' ? a : b)));

const SYNTAX = fc.constantFrom(
  ...`' " \\ \` $ $( ( ) { } [ ] # ; & | < > <( * , ! = $' \${ \\' \\"`.split(' '),
  ' ',
  '\n',
);

/**
 * Loose punctuation around a command that writes: it finds text that the parser and a shell read
 * differently.
 */
export const scrambled = fc
  .array(
    fc.oneof(SYNTAX, SYNTAX, SYNTAX, fc.constantFrom('touch out', ' echo ', 'a', ';touch out;')),
    { maxLength: 9 },
  )
  .map((bits) => `echo ${bits.join('')}`)
  .filter((command) => command.includes('touch'));

const bits = (text) => fc.constantFrom(...text.split(' ¦ '));
const loosely = (...kinds) =>
  fc.array(fc.oneof(...kinds), { maxLength: 6 }).map((all) => all.join(''));

/** The same for where a here-document starts and ends, and what is expanded in it. */
export const hereDocuments = fc
  .tuple(
    bits(`<<E ¦ <<'E' ¦ <<"E" ¦ <<\\E ¦ <<-E ¦ <<-'E' ¦ << E | cat ¦ <<E # ' ¦ <<E;`),
    loosely(SYNTAX, bits('touch out ¦ $(touch out) ¦ \nE\n ¦ \n\tE\n ¦ \n E\n ¦ \ntouch out\n')),
  )
  .map(([start, body]) => `cat ${start}\n${body}\nE`)
  .filter((command) => command.includes('touch'));

/** Operands that a shell could evaluate. `$f` holds an expression that writes. */
export const evaluated = fc
  .tuple(
    bits(
      `[[ X ]] ¦ [[ a =~ X ]] ¦ [[ X -eq 1 ]] ¦ [ X ] ¦ echo $((X)) ¦ echo \${fX} ¦ printf %d X ¦ case a in X) ;; esac`,
    ),
    loosely(bits(`f ¦ $f ¦ "$f" ¦ n ¦ $n ¦ 1 ¦ + ¦ : ¦ / ¦ ( ¦ ) ¦ | ¦ [ ¦ ] ¦  -v  ¦  -gt  ¦  `)),
  )
  .map(
    ([frame, operand]) => `f='PIPESTATUS[$(touch out)]'; n=1; ${frame.replace('X', () => operand)}`,
  );

/** These are slow to start, so each form is tried once. Those that write must be refused. */
export const slowPrograms = {
  npm: ['ls', 'run', 'run build', 'pkg get name', 'pkg set a=b', 'explain a', 'version patch'],
  node: ['--check helper.js', '-c helper.js', 'helper.js --check'],
  python3: [
    '-I -m json.tool package.json',
    '-I -m json.tool package.json out',
    '-m json.tool list',
  ],
  cargo: ['tree', 'tree --frozen', 'metadata', 'metadata --no-deps', 'locate-project'],
  go: ['list ./...', 'list -mod=mod ./...', 'env GOPATH', 'mod graph'],
  gofmt: ['-l .', '-d a.go', '-w a.go'],
  pdftotext: ['a.pdf -', '-layout a.pdf -', 'a.pdf', 'a.pdf out'],
  yq: ['. package.json', '-y . package.json', '-yi . package.json'],
};
