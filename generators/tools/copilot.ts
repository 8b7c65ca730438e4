import { join } from 'node:path';
import fs from 'fs-extra';
import type { Adapter } from './adapter.ts';

export const copilot: Adapter = {
  id: 'copilot',
  title: 'Copilot CLI',
  signs: [
    'copilot-instructions.md',
    'copilot',
    'instructions',
    'agents',
    'hooks',
    'prompts',
    'skills',
    'workflows/copilot-setup-steps.yml',
  ].map((name) => `.github/${name}`),
  skipsHooks: {
    where: 'in a folder that was not trusted for good',
    hint: 'Start `copilot` here once, and let it remember the folder. --trust-folder is not enough. For a headless run, list the folder under "trustedFolders" in ~/.copilot/config.json.',
  },
  program: {
    configure({ home, project, url }) {
      fs.outputJsonSync(join(home, '.copilot', 'config.json'), { trustedFolders: [project] });
      return {
        COPILOT_OFFLINE: 'true',
        COPILOT_AUTO_UPDATE: 'false',
        COPILOT_MODEL: 'mock',
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: 'dummy-key-for-a-mock',
        COPILOT_PROVIDER_WIRE_API: 'responses',
      };
    },
    // No command lists the agents, but the error for an unknown one does.
    listArgs: ['--prompt', 'list', '--agent', 'no-agent-has-this-name'],
    readList: (output) => /^No such agent: .*?available: ?(.*)/m.exec(output)?.[1]?.split(', '),
    runArgs: (prompt) => ['--prompt', prompt, '--allow-all-tools'],
    shell: (command) => ({ name: 'bash', args: { command, description: 'Rehearse' } }),
    write: (path) => ({ name: 'create', args: { path, file_text: 'rehearsal\n' } }),
    delegate(agent = 'general-purpose', prompt) {
      const task = { name: 'rehearsal', description: 'Rehearse', mode: 'sync' };
      return [{ name: 'task', args: { ...task, agent_type: agent, prompt } }];
    },
  },
};
