import { A, agent, PLUGIN, settings } from '../support.ts';

const AUDIT = { audit: true };
const UNKNOWN = ['warning unknown-agent'];
const ORDERS = { '.claude/agents/file-name.md': agent('tools: Read', 'order-checker') };
const KIT = { ...PLUGIN, 'agents/own.md': agent('tools: Read', 'own') };

const command = (text) => ({ ...ORDERS, '.claude/commands/go.md': text });
const forked = (name) => `---\ncontext: fork\nagent: ${name}\n---\nGo.\n`;
const hooks = (matcher) => ({
  hooks: { SubagentStart: [{ matcher, hooks: [{ type: 'command', command: 'true' }] }] },
});
const pluginHook = (matcher) => ({ ...KIT, 'hooks/hooks.json': JSON.stringify(hooks(matcher)) });

const CASES = [
  ["a skill names its own plugin's agent", { ...KIT, 'skills/s/SKILL.md': forked('own') }, UNKNOWN],
  ['a skill names it with the prefix', { ...KIT, 'skills/s/SKILL.md': forked('kit:own') }, []],
  ['a prefix with a wrong name', { ...KIT, 'commands/c.md': 'subagent_type: kit:old' }, UNKNOWN],
  ['a built-in in the wrong case', command(forked('explore')), UNKNOWN],
  ['no fork', command('---\nagent: order-checker\n---\n'), ['warning skill-needs-fork']],
  ['a file name as the type', command('subagent_type="file-name"'), UNKNOWN],
  ['a type that is gone, twice', command('subagent_type: gone\n\nsubagent_type: gone'), UNKNOWN],
  ['a type that is spelt loosely', command('subagent_type: "Order Checker"'), []],
  ['a placeholder', command('subagent_type: "my-agent"\nsubagent_type: "x-{kind}"'), []],
  ['a type in an example', command('## Example\n\nsubagent_type: "billing"'), []],
  ['a type in CLAUDE.md', { ...ORDERS, 'CLAUDE.md': 'Use subagent_type `gone`.' }, UNKNOWN],
  ['a deny rule', { ...ORDERS, ...settings({ permissions: { deny: ['Agent(gone)'] } }) }, UNKNOWN],
  ['one name of a matcher', { ...ORDERS, ...settings(hooks('Plan|Order-Checker')) }, UNKNOWN],
  ['a pattern that fits no agent', { ...ORDERS, ...settings(hooks('^stock.*')) }, UNKNOWN],
  ["a plugin's matcher without the prefix", pluginHook('own'), UNKNOWN],
  ["a plugin's pattern that needs no prefix", pluginHook('own$'), []],
  ["a plugin's matcher for its users' agents", pluginHook('theirs'), ['note unknown-agent']],
  ['the setting needs no prefix', { ...KIT, 'settings.json': '{"agent":"own"}' }, []],
  ['an observer', { [A]: agent('tools: Read\nobserver: gone') }, UNKNOWN],
  [
    "a package's skill names an agent of the root",
    { ...ORDERS, 'api/.claude/commands/go.md': forked('order-checker') },
    [],
    { paths: ['api/.claude'] },
  ],
  [
    'a comment silences it in a skill',
    command(forked('gone\n# create-subagent-ignore: unknown-agent')),
    [],
    { readsIgnoreComments: true },
  ],
];

export const NAME_CASES = CASES.map(([title, files, expected, options]) => [
  title,
  files,
  expected,
  { ...AUDIT, ...options },
]);
