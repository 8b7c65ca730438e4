import fs from 'node:fs';
import { refusalText } from './refusal.ts';

// Claude Code lets a call through on any exit code but 2. Every error ends here, even a parser that
// fails to load.
process.on('uncaughtException', (error: unknown) => {
  try {
    const reason = refusalText(error);
    fs.writeSync(2, reason);
    // Given the reason as a denial too, Claude Code shows the model that alone, without the hook's
    // command line.
    const denial = {
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: reason.trim(),
    };
    fs.writeSync(1, JSON.stringify({ hookSpecificOutput: denial }));
  } finally {
    process.exit(2);
  }
});
