import { escapeControls } from './text.ts';

const CLEAR_LINE = '\r\u001b[K';

/** Shows what is going on while `work` runs, on standard error if that is a terminal. */
export async function withProgress<T>(
  label: string,
  work: (update: (label: string) => void) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY) return work(() => {});
  const show = (text: string): void => {
    stderr.write(`${CLEAR_LINE}${escapeControls(text).slice(0, stderr.columns - 2)}…`);
  };
  show(label);
  try {
    return await work(show);
  } finally {
    stderr.write(CLEAR_LINE);
  }
}
