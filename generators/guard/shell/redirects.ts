import type { HereDoc, Redirection } from 'unbash';
import { quoted, refuse, refuseWrite } from '../refusal.ts';
import { isWord, mayStartWith } from './args.ts';
import { checkQuotedParts, type Expander, expandWord } from './words.ts';

/** Output may be dropped or merged, and input may come from a file or from text. */
export function checkRedirect(redirect: Redirection, expander: Expander): void {
  if (redirect.type === 'HereDoc') {
    checkHereDoc(redirect, expander);
    return;
  }
  const { operator, descriptor, target } = redirect;
  if (!target || (descriptor && (descriptor.type !== 'FileDescriptor' || descriptor.value > 2))) {
    refuse('this redirection is not accepted', 'Use only 2>&1, 2>/dev/null or < file.');
  }
  const targets = expandWord(target, expander);
  if (operator === '<<<') return;
  if (operator === '<') {
    // Bash opens a connection for these names, and zsh reads `<1-5>` as a glob.
    const special = targets.some(
      (file) => mayStartWith(file, '/dev/tcp/') || mayStartWith(file, '/dev/udp/'),
    );
    if (!special && !/^\d*-\d*$/.test(target.text)) return;
    refuse(
      `${quoted(`< ${target.text}`)} may not be a file`,
      'Give the file as an argument: wc -l "$f".',
    );
  }
  if (operator === '>&' && /^[12]$/.test(target.text)) return;
  if (['>', '>>', '&>'].includes(operator) && targets.every((file) => isWord(file, '/dev/null'))) {
    return;
  }
  refuseWrite(
    `${quoted(`${operator} ${target.text}`)} writes to a file`,
    'Let the output print, or trim it: ... 2>&1 | tail -50. Only /dev/null can take output.',
  );
}

/** Accepts a here-document only where all shells agree on its first and last line. */
function checkHereDoc(hereDoc: HereDoc, expander: Expander): void {
  const { delimiter, descriptor, body, closing } = hereDoc;
  const way = "Give the command one here-document, from <<'EOF' to a line that is only EOF.";
  // The bash of macOS ends a substitution at a `)` inside the document.
  if (expander.source === undefined) {
    refuse(
      'a here-document is not accepted inside $(...)',
      'Pass the text as one quoted argument.',
    );
  }
  const startsOnNextLine = body.pos === expander.source.indexOf('\n', hereDoc.end) + 1;
  const hasPlainDelimiter = delimiter && /^(\\?\w+|'\w+'|"\w+")$/.test(delimiter.text);
  if (descriptor || !closing || !startsOnNextLine || !hasPlainDelimiter) {
    refuse('this here-document is not accepted', way);
  }
  if (delimiter.quoted) return;
  const endsEarly = body.text.split('\n').some((line) => line.trim() === delimiter.value);
  if (endsEarly || body.text.includes('\\\n')) refuse('this here-document has no clear end', way);
  const { text, pos, end } = body;
  checkQuotedParts(body.parts ?? [{ type: 'Literal', text, value: text, pos, end }], expander);
}
