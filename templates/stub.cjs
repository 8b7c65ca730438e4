// A PreToolUse hook for one subagent. This file is yours: create-subagent
// never overwrites it.
//
// It runs before each of the agent's shell commands and edits, with the call as
// JSON on standard input.
//   To let the call through: exit 0 and print nothing. (A JSON "allow" would
//   skip your own approval.)
//   To block it: exit 2. The agent is shown what you print on standard error.
// A crash blocks the call too.
//
// Try a change with: npx create-subagent rehearse <name> --deny 'git push'

// Patterns stop mistakes, not a model that looks for another way.
// `--hook read-only` parses the command instead.
const BLOCKED = [/\bgit\s+push\b/, /\bgit\s+reset\s+--hard\b/, /\brm\s+-\w*r/i];

/** Returns why the call may not run, or nothing to let it through. */
function objection({ tool_name: tool, tool_input: input }) {
  if (input.command && BLOCKED.some((pattern) => pattern.test(input.command))) {
    return `This agent may not run that through ${tool}. Say in your report what you wanted to do.`;
  }
  // Write and Edit give input.file_path.
  if (/(^|[\\/])\.(claude|git)[\\/]/.test(input.file_path ?? "")) {
    return "This agent may not edit files in .claude or .git.";
  }
}

async function main() {
  const { default: process } = await import("node:process");
  const { json } = await import("node:stream/consumers");
  const reason = objection(await json(process.stdin));
  if (reason) {
    process.stderr.write(`${reason}\n`);
    process.exitCode = 2;
  }
}

main();
