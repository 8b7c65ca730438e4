import { delimiter, dirname, join } from 'node:path';
import fs from 'fs-extra';
import { packagePath } from '../../generators/shared/paths.ts';
import { scratchFolder } from './project.ts';
import { IS_THOROUGH } from './thorough.ts';

const { dependencies, devDependencies } = fs.readJsonSync(packagePath('test/tools/package.json'));

function copiesIn(packages) {
  return Object.keys(packages)
    .filter((name) => name.startsWith('claude-'))
    .map((name) => ({
      version: name.slice('claude-'.length),
      path: packagePath('test/tools/node_modules', name, 'bin/claude.exe'),
    }));
}

export const [NEWEST_CLAUDE] = copiesIn(dependencies);

/** Every supported version in CI; otherwise only the newest, since each is a download of about 100 MB. */
export const CLAUDES = IS_THOROUGH
  ? [...copiesIn(devDependencies), NEWEST_CLAUDE]
  : [NEWEST_CLAUDE];

/** Sends Claude Code's requests to this port on loopback, with a dummy key, and no others anywhere. */
export function mockApiEnv(port) {
  return {
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    ENABLE_TOOL_SEARCH: 'false',
  };
}

/** PATH with the test tools' newest Claude Code on it as `claude`, for commands that are run just as users type them. */
export function pathWithClaude({ PATH }) {
  // On Windows the program is found where it lies, as `claude.exe`.
  if (process.platform === 'win32') return dirname(NEWEST_CLAUDE.path) + delimiter + PATH;
  const folder = scratchFolder();
  fs.symlinkSync(NEWEST_CLAUDE.path, join(folder, 'claude'));
  return folder + delimiter + PATH;
}
