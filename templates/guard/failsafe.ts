import fs from 'node:fs';
import { refusalText } from './refusal.ts';

// Claude Code lets a call through on any exit code but 2. Every error ends here, even a parser that fails to load.
process.on('uncaughtException', (error: unknown) => {
  try {
    fs.writeSync(2, refusalText(error));
  } finally {
    process.exit(2);
  }
});
