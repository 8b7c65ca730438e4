import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import fs from 'fs-extra';
import { scratchFolder } from '../support/project.ts';

export const SAYS_VERSION =
  "if (process.argv.includes('--version')) { console.log('9.9.9 (Claude Code)'); process.exit(); }";

/** A program named `claude` that runs this JavaScript. */
export function fakeClaude(code) {
  const path = join(scratchFolder(), 'claude');
  fs.writeFileSync(path, `#!/usr/bin/env node\n${code}\n`, { mode: 0o755 });
  // Windows reads no `#!` line. npm installs such a file beside each bin, too.
  if (process.platform === 'win32') fs.writeFileSync(`${path}.cmd`, '@node "%~dp0claude" %*\r\n');
  return path;
}

/** A server on loopback that nothing should reach, with the variables that would send requests to it. */
export async function decoy() {
  const server = createServer((_, response) => response.writeHead(404).end());
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const addresses = [
    'ANTHROPIC_BASE_URL',
    'ANTHROPIC_BEDROCK_BASE_URL',
    'HTTP_PROXY',
    'HTTPS_PROXY',
    'http_proxy',
  ];
  const provider = { CLAUDE_CODE_USE_BEDROCK: '1', CLAUDE_CODE_SKIP_BEDROCK_AUTH: '1' };
  const self = {
    url,
    connections: 0,
    env: { ...Object.fromEntries(addresses.map((name) => [name, url])), ...provider },
  };
  server.on('connection', () => self.connections++);
  return self;
}

/** Settings and servers that each leave a file in `folder` if they are run. */
export function tripwires(folder, env) {
  const trace = (name) => join(folder, name).replaceAll('\\', '/');
  const hook = (name) => [{ hooks: [{ type: 'command', command: `touch '${trace(name)}'` }] }];
  const hooks = { SessionStart: hook('start'), Setup: hook('setup'), PreToolUse: hook('everyone') };
  return {
    hook,
    settings: {
      env,
      hooks,
      apiKeyHelper: `touch '${trace('key')}'`,
      enableAllProjectMcpServers: true,
    },
    servers: { wire: { type: 'stdio', command: 'touch', args: [trace('server')] } },
  };
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container with no init, an ended orphan stays a zombie.
    return (
      process.platform !== 'linux' || !fs.readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ')
    );
  } catch {
    return false;
  }
}
