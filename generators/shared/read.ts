import { isUtf8 } from 'node:buffer';
// Loading fs-extra here would make a small `check` a tenth slower.
import { readFileSync, statSync } from 'node:fs';
import { errorCode, UserError } from './errors.ts';

const MAX_BYTES = 16 * 1024 * 1024;
const ENCODED = '\0base64,';

/**
 * A file's text exactly as saved, byte-order mark included, or undefined if there is no such file.
 */
export function readText(path: string, maxBytes: number = MAX_BYTES): string | undefined {
  const bytes = readBytes(path, maxBytes);
  if (!bytes || isUtf8(bytes)) return bytes?.toString();
  throw new UserError(`${path} is not UTF-8 text.`, 'Save it with the encoding UTF-8.');
}

/** As `readText`, but a binary file comes encoded, so that a plan or the lock can hold it. */
export function readContent(path: string, maxBytes: number = MAX_BYTES): string | undefined {
  const bytes = readBytes(path, maxBytes);
  return bytes && encodeContent(bytes);
}

function readBytes(path: string, maxBytes: number): Buffer | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) {
      throw new UserError(`${path} is not a file.`, 'Move it away, or name a file.');
    }
    if (stats.size > maxBytes) {
      throw new UserError(
        `${path} is over the limit of ${maxBytes / 1024 / 1024} MiB.`,
        'Make it smaller.',
      );
    }
    return readFileSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

export function encodeContent(bytes: Buffer): string {
  const isText = isUtf8(bytes) && !bytes.includes(0);
  return isText ? bytes.toString() : ENCODED + bytes.toString('base64');
}

export function isEncoded(content: string): boolean {
  return content.startsWith(ENCODED);
}

export function decodeContent(content: string): Buffer {
  const isBinary = isEncoded(content);
  return isBinary ? Buffer.from(content.slice(ENCODED.length), 'base64') : Buffer.from(content);
}

/** Drops what editors and checkouts add without anyone meaning it: a byte-order mark and CRLF. */
export function normalized(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

/**
 * As `normalized`, and a lone CR ends a line too. Not for agent files, which do not load with such
 * endings.
 */
export function normalizedInput(text: string): string {
  return normalized(text).replaceAll('\r', '\n');
}
