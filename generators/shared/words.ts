/** Lower-case ASCII letters and digits, with a hyphen between words. It may be empty. */
export function slug(text: string): string {
  const plain = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
  return plain.match(/[a-z0-9]+/g)?.join('-') ?? '';
}

export function firstSentence(text: string): string {
  return text.trim().split(/(?<=\.)\s|\n/)[0] ?? '';
}

export function onOneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function splitAtSpaces(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}
