import os from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import fs from 'fs-extra';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { askGuard, parsePolicy } from '../../generators/guard/index.ts';
import { project } from '../support/project.ts';
import { assertTable, judge, policyWith, readTable } from './support.ts';

const scripts = {
  build: 'rm -rf dist && tsc > build.log',
  'build:release': 'npm run build',
  clean: 'rm -rf "$OUT_DIR" coverage',
  format: 'prettier --write .',
  loop: 'npm run loop',
  ship: 'npm run build && git push',
  all: 'run-s build sh*',
  hooked: 'true',
  posthooked: 'npm publish',
  wipe: 'rm -rf ../other',
  deploy: 'node tools/upload.js',
};

const repo = project({
  'package.json': JSON.stringify({
    scripts,
    workspaces: ['web'],
    devDependencies: { prettier: '^3' },
  }),
  'web/package.json': '{ "name": "web", "scripts": { "sync": "aws s3 sync dist s3://a" } }',
  Makefile:
    'GIT := git\nOUT = dist\n\nall: test\n\ntest:\n\t@go test $(shell ls)\n\nclean:\n\t-rm -rf $(OUT)\n\nsend:\n\t$(GIT) \\\n\t  push\n\neverything: all\n\t$(MAKE) send\n',
  justfile: 'send remote="origin":\n    git push {{remote}}\n',
  'scripts/task.sh':
    '#!/usr/bin/env bash\r\nsend() { git push; }\r\ncase "$1" in\r\n  test) npm test ;;\r\n  send) send ;;\r\nesac\r\n',
  'scripts/tidy.sh':
    'cd "$(dirname "$0")/.."\nif [ "$1" = ".." ]; then rm -rf "$1/other"; fi\nrm -rf "$CACHE" dist\n',
  'src/a.ts': 'oldName',
  'src/b.ts': '',
  'test/a.test.ts': '',
  'test/unit/b.test.ts': '',
  'db/migrations/1.sql': '',
  'db/seed.sql': '',
  'dist/a.js': '',
  'docs/CLAUDE.md': '',
  'docs/a.md': '',
  'template/.claude/settings.json': '{}',
  'node_modules/a/CLAUDE.md': '',
  '.claude/agents/a.md': '',
  '.env': '',
  'CLAUDE.md': 'houseRule',
  '../other/a.txt': '',
});
const { root } = repo;
fs.symlinkSync(repo.path('../other'), repo.path('linked'), 'junction');

const WORK = { shell: 'work', edit: ['**'] };

function ask(policy, command) {
  const question = { agent: 'a', folder: root, tool: 'Bash', input: { command } };
  return askGuard({ ...question, policy: policyWith(policy) });
}

test('work gives each row of work.txt its verdict', () =>
  assertTable(readTable('work.txt'), root, WORK));

test('a manifest with comments and trailing commas is read, as Bun and Deno read it', () => {
  const lines = '{\n  "send": "git push", // by hand\n  "show": "echo //a /*b*/ ,}",\n},';
  const commented = project({
    'package.json': `{ /* a "note" */ "scripts": ${lines} }`,
    'deno.jsonc': `{ "tasks": ${lines} }`,
  });
  const table = `
- bun run send
- deno task send
+ bun run show && deno task show`;
  assertTable(table, commented.root, WORK);
});

test('with narrow paths, only a script of the project may also build and clean up', () => {
  assertTable(
    `
+ npm run build && mkdir -p test/new && echo a > test/new/a.ts && cp src/a.ts /tmp/a.ts
+ npx prettier --write test
- echo a > src/a.ts
- rm -rf dist
- mv test/a.test.ts src
- npx prettier --write .
- npx eslint --fix 'src/**/*.ts'
- npm run format
- npm run clean -- src`,
    root,
    { shell: 'work', edit: ['test/**'] },
  );
  assertTable('+ npm test > /tmp/a.log\n- touch a', root, { shell: 'work' });
});

test('only work may write to the temp folder with an editing tool, too', () => {
  const write = (policy, file_path) => judge(root, policy, [], 'Write', { file_path });
  assert.is(write(WORK, join(os.tmpdir(), 'repro.js')), undefined);
  assert.match(write({ edit: ['**'] }, join(os.tmpdir(), 'repro.js')), 'not inside the project');
  assert.match(write(WORK, repo.path('../other/a.txt')), 'not inside the project');
});

test('an entry of run lifts one refusal, and no other', () => {
  assertTable(
    `
+ git add . && git -C . commit -m "$(cat <<'EOF'⏎Say git push⏎EOF⏎)"
+ npm run ship
+ docker compose exec web pytest
+ rm ../other/a.txt
- git push
- git commit -m "$(git push)"
- git commit -m a > .env
- git commit -m a && git reset --hard
- cd ../other && git commit -m a
- npm run ship -- --force && npm run hooked
- docker compose down
- npx vercel --prod
- rm -rf .claude
- rm .env`,
    root,
    { ...WORK, run: ['git commit *', 'npm run ship', 'docker compose exec *', 'npx *', 'rm *'] },
  );
});

test('a refusal leaves the step to the caller, and gives the pattern that lifts it', () => {
  const { reason, way, allowWith, writes } = ask(WORK, 'git commit -m a && gh pr create --fill');
  assert.is(reason, '`git commit` changes history');
  assert.match(way, 'Leave this step to your caller');
  assert.equal([writes, allowWith], [true, { run: ['git commit *', 'gh pr create *'], edit: [] }]);
  assert.match(ask(WORK, 'npm run all').reason, 'in the script `all`, `git push` changes a remote');
  assert.is(ask(WORK, 'rm -rf .claude').allowWith, undefined);
});

test('deny beats run and every preset, however the command is spelt', () => {
  const deny = ['npm install *', 'git stash', 'git push --force *', 'npx prisma migrate *', 'tsc'];
  assertTable(
    `
+ npm test install && git push origin && npx prisma generate && echo npm install
- npm install
- npm i left-pad
- npm --prefix web install a
- env CI=1 /usr/bin/npm install a
- bash -c 'npm install a'
- npm "$verb" a
- git -C . stash push
- git push origin --force
- pnpm exec prisma migrate dev
- npm run build`,
    root,
    { ...WORK, run: ['git push *', 'npm install *'], deny },
  );
  assertTable(
    '+ git diff; cat src/a.ts\n- git log -3\n- ls | xargs git log\n- cat -n ./.env',
    root,
    {
      deny: ['git log *', 'cat .env'],
    },
  );
  assertTable('+ helm get values\n- helm get secrets a', root, {
    run: ['helm get *'],
    deny: ['helm get secrets *'],
  });
  assertTable("+ sqlite3 -readonly -safe a.db 'SELECT 1'\n- psql -X -c 'SELECT 1'", root, {
    shell: 'sql',
    deny: ['psql *'],
  });
});

test('excluded files stay as they are, also when a folder or a search reaches them', () => {
  assertTable(
    `
+ cat db/migrations/1.sql > db/seed.sql && npx prettier --write .
- rm db/migrations/1.sql
- rm -rf db
- mv db old
- mkdir db/migrations/2
- cp db/seed.sql db/migrations
- cd db && sed -i s/a/b/ */*.sql
- find . -name '*.sql' -delete
- git show HEAD | git apply -R
- git diff > /tmp/a.patch && patch -p1 < /tmp/a.patch
- tar xf /tmp/a.tar
- unzip /tmp/a.zip -d db
- rsync -a /tmp/copy/ .
+ tar xf /tmp/a.tar -C src && unzip /tmp/a.zip -d /tmp/a && git clone ../other`,
    root,
    { ...WORK, denyPaths: ['db/migrations/**'] },
  );
});

test('under an allowlist, files move and are formatted only inside the paths', () => {
  assertTable(
    `
+ mkdir -p test/new && mv test/a.test.ts test/new && rmdir test/old
+ mkdir -p test/new && mv test/a.test.ts test/new/ && mv test/unit test/new
- mv test/unit test/u && mv test/u test/v
- mkdir test/.env; cp src/a.ts test/.env
+ cp src/a.ts test/a.ts; cp -r src test/copy; touch test/c.ts
+ rm -rf test/unit test/*.ts
+ cd test && git mv a.test.ts b.test.ts
+ npx prettier --write test/a.test.ts && pnpm exec prettier -w test
+ gofmt -w test/a.go
- rm src/a.ts
- rm -rf test/../src
- rm -rf .
- rm *
- rm "$f"
- rm $(ls test)
- rm /tmp/a
- ls test | xargs rm
- rm --no-preserve-root test/a.test.ts
- mv src/a.ts test/a.ts
- mv test/a.test.ts src/c.ts
- mv -t src test/a.test.ts
- cp .env test
- mkdir test/new && cp CLAUDE.md test/new
- cp -r template test/t
- cp -r linked test/l
- mkdir test/.git
- touch test/HEAD
- touch test/-oa
- git rm 'test/../*'
- echo a > test/a.txt
- test/rm test/a.test.ts
- LD_PRELOAD=a.so rm test/a.test.ts
- cp src/a.ts test/argparse.py && cd test && python3 -m json.tool a.json
- npx prettier --write src/a.ts
- npx prettier --write .
- npx prettier --write
- npx prettier --write --plugin test/a.js test/a.test.ts
- npx prettier@2 --write test/a.test.ts
- npx eslint --fix test/a.test.ts`,
    root,
    { edit: ['test/**'] },
  );
  assertTable(
    '+ mv test/a.test.ts src\n+ mkdir -p src/x && rm test/unit/b.test.ts\n- rm -r test/unit\n- cp src/a.ts src/x.ts\n- mkdir src/a.ts; cp test/a.test.ts src/a.ts',
    root,
    {
      edit: ['**/*.test.ts'],
    },
  );
});

test('an agent that may run nothing cannot have its formatter load settings of its own', () => {
  const site = project({
    'node_modules/.bin/prettier': '',
    'docs/.prettierrc.cjs': '',
    'docs/a.md': '',
  });
  const refusal = judge(site.root, { edit: ['docs'] }, [], 'Bash', {
    command: 'npx prettier -w docs/a.md',
  });
  assert.match(refusal, 'would load `docs/.prettierrc.cjs`');
});

test('a stored policy of format 1 or 2 gains no file commands', () => {
  const stored = [
    '{ "version": 1, "kind": "paths", "allow": ["test"] }',
    '{ "version": 2, "edit": ["test"] }',
  ];
  for (const text of stored) {
    assertTable(
      '+ ls\n- rm test/a.test.ts\n- mkdir test/a\n- npx prettier -w test',
      root,
      parsePolicy(text).policy,
    );
  }
});

test('a pattern never reaches our own files, or those that no wildcard opens', () => {
  assertTable(
    `
+ rm -rf src/a.ts dist && sed -i s/a/b/ src/b.ts
- rm -rf .claude
- rm -rf .
- rm -rf .c*
- rm -rf ~/.claude
- rm -rf template
- rm .git/index
- rm .env
- rm db/migrations/1.sql
- rm $(cat list)
- cd src && rm ../.claude/agents/a.md
- sed -i s/a/b/ .claude/agents/a.md
- cp src/a.ts .claude/hooks/a.policy.json
- git checkout HEAD~1 -- .claude
- git clean -fdx
+ git clean -fd src
- git diff --output=src/a.ts
- bash -c 'echo > .claude/settings.json'`,
    root,
    {
      run: ['rm *', 'sed *', 'cp *', 'git checkout *', 'git diff *', 'git clean *', 'bash *'],
      edit: ['ui/**'],
      denyPaths: ['db'],
    },
  );
});

test('a step is refused inside any nesting of wrappers, and the same words as text never are', () => {
  const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const wrappers = [
    (line) => `ls && { ${line}; }`,
    (line) => `echo "$( ${line} )"`,
    (line) => `timeout 9 env A=1 bash -c ${quote(line)}`,
    (line) => `ls | xargs -I@ sh -c ${quote(line)}`,
    (line) => `for a in 1 2; do ${line}; done 2>&1 | tail`,
    (line) => `if ls; then ls; else ( ${line} ); fi`,
    (line) => `eval ${quote(line)}`,
  ];
  const steps = fc.constantFrom('git push', 'rm -rf .git', 'npm publish', 'echo a > .env');
  const nestings = fc.array(fc.constantFrom(...wrappers), { maxLength: 4 });
  const holds = (step, nesting) => {
    const nest = (line) => nesting.reduce((inner, wrap) => wrap(inner), line);
    assert.ok(ask(WORK, nest(step))?.writes, nest(step));
    assert.is(ask(WORK, nest(`echo ${quote(step)}`)), undefined);
  };
  fc.assert(fc.property(steps, nestings, holds), { seed: 1, numRuns: 100 });
});

test.run();
