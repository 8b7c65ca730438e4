export { findGitBash, posixShell } from '../claude/shell.ts';
