import { existsSync, readFileSync, statSync } from 'node:fs';
import { errorCode, UserError } from './errors.ts';

const MAX_BYTES = 16 * 1024 * 1024;
const ENCODED = '\0base64,';
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/**
 * A file's text exactly as saved, byte-order mark included, or undefined if there is no such file.
 */
export function readText(path: string, maxBytes: number = MAX_BYTES): string | undefined {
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
    return utf8.decode(readFileSync(path));
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    if (code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    throw new NotTextError(`${path} is not UTF-8 text.`, 'Save it with the encoding UTF-8.');
  }
}

class NotTextError extends UserError {}

/** As `readText`, but any other file comes encoded, so that a plan or the lock can hold it. */
export function readContent(path: string, maxBytes: number = MAX_BYTES): string | undefined {
  try {
    return readText(path, maxBytes);
  } catch (error) {
    if (!(error instanceof NotTextError)) throw error;
    return ENCODED + readFileSync(path, 'base64');
  }
}

export function isEncoded(content: string): boolean {
  return content.startsWith(ENCODED);
}

/** The reverse of `readContent`. */
export function decodeContent(content: string): string | Buffer {
  return isEncoded(content) ? Buffer.from(content.slice(ENCODED.length), 'base64') : content;
}

/** A file's bytes, one character each, or undefined if there is no such file. */
export function readBinary(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, 'latin1') : undefined;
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
