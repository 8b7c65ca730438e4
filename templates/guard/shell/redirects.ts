import type { Redirection } from 'unbash';
import { quoted, refuse } from '../refusal.ts';
import { isWord, mayStartWith } from './args.ts';
import { type Expander, expandWord } from './words.ts';

/** Output may be dropped or merged, and input may come from a file or a string. */
export function checkRedirect(redirect: Redirection, expander: Expander): void {
  if (redirect.type === 'HereDoc') {
    refuse('here-documents are not accepted', 'Pass the text as one quoted argument.');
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
  if (['>', '>>', '&>'].includes(operator) && targets.every((file) => isWord(file, '/dev/null')))
    return;
  refuse(
    `${quoted(`${operator} ${target.text}`)} writes to a file`,
    'Let the output print, or trim it: … 2>&1 | tail -50. Only /dev/null can take output.',
  );
}
