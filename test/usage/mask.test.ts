import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { maskCommand } from '../../generators/commands/usage/mask.ts';

const masked = (command) => maskCommand(command, (path) => ['src', 'tests/a b.py'].includes(path));

test('credentials and contents are masked in a command', () => {
  for (const command of [
    'DB_PW=hunter2 npm run migrate',
    'redis-cli AUTH hunter2',
    './scripts/login.sh me hunter2',
    'make deploy X=hunter2',
    'env X=hunter2 npx tool hunter2',
    'git -c x=hunter2 --no-pager log hunter2',
    'X=(a hunter2) tool $(echo hunter2) `cat hunter2`',
    'for x in a hunter2; do tool; done # hunter2',
    'case $x in hunter2) tool;; esac',
    'tool "left open hunter2',
    'tool > hunter2',
    'tool src/hunter2',
    'PGPASSWORD="a hunter2" psql',
    'export GH_TOKEN=hunter2; gh pr list',
    'curl -H "Authorization: Bearer hunter2" https://example.com',
    "curl -H 'X-Api-Key: hunter2' https://example.com",
    'curl -H X-Api-Key:hunter2 https://example.com',
    'curl -u me:hunter2 https://example.com',
    'curl -b sid=hunter2 https://example.com',
    'curl https://example.com/?sig=hunter2',
    `curl -d '{"password":"hunter2"}' https://example.com`,
    'git clone https://me:hunter2@example.com/a.git',
    'psql postgres://me:hunter2/x@example.com/db',
    'psql "host=db password=hunter2"',
    'mysql -uroot -phunter2 db',
    'docker login -u me -p hunter2',
    'redis-cli -a hunter2 ping',
    'tool --token hunter2',
    'tool --client-secret=hunter2',
    'npm config set //example.com/:_authToken hunter2',
    'aws configure set aws_secret_access_key hunter2',
    `tool ghp_${'hunter2'.repeat(3)}`,
    `tool ${'hunter2'.repeat(5)}`,
    'echo hunter2 > .env',
    'echo hunter2 | docker login --password-stdin',
    'cat > notes <<EOF\nhunter2\nEOF',
    'cat <<< hunter2',
    `python -c "${'print(1); '.repeat(9)}hunter2"`,
  ]) {
    assert.not.match(masked(command), 'hunter2', masked(command));
  }
});

test('no operand or value survives, whatever stands around it', () => {
  const secret = fc.stringMatching(/^zq[A-Za-z0-9_.]{4,12}$/);
  const program = fc.constantFrom('tool', 'npm run build', 'git log', 'npx jest', 'sudo make all');
  const form = fc.constantFrom('#', '--opt #', '--opt=#', '-o #', '-o#', '"#"', 'K=#', '<<< #');
  const after = fc.constantFrom('', ' | tail', ' && ls src', ' 2>&1', '; x');
  const property = fc.property(secret, program, form, after, (value, start, shape, end) => {
    assert.not.match(masked(`V=${value} ${start} ${shape.replace('#', value)}${end}`), 'zq');
  });
  fc.assert(property, { seed: 1 });
});

test("programs, subcommands, option names and the project's files are shown", () => {
  for (const [command, shown = command] of [
    ['make lint 2>&1 | tail -5'],
    ['npm run test:integration -- --bail'],
    ['uv run pytest "tests/a b.py" -x >/dev/null'],
    ['npx playwright test && gh pr view'],
    ['go test -race ./...'],
    ['rm -rf src'],
    ['DB_PW=hunter2 npm run migrate', 'DB_PW=*** npm run migrate'],
    ['mysql -phunter2 --host=db shop', 'mysql -p*** --host=*** ***'],
    ['git status\ngit push', 'git status…'],
  ]) {
    assert.is(masked(command), shown);
  }
});

test.run();
