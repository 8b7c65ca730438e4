import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { parseDocument } from 'yaml';
import { mapAt, type Values } from '../shared/values.ts';
import { pathIn, type Repo, upFrom } from './repo.ts';

const LEADING_CD = /^cd +(?:'([^']+)'|"([^"]+)"|(\S+)) *&& */;

/**
 * One folder of a repo, and the questions that detectors ask about it. A file that does not parse
 * is empty.
 */
export class Folder {
  constructor(
    readonly repo: Repo,
    readonly path: string,
  ) {}

  /** Whether any of these files or folders is here. */
  has(...names: string[]): boolean {
    return names.some((name) => {
      if (!name.includes('/')) return this.repo.names(this.path).includes(name);
      return this.repo.isFile(pathIn(this.path, name));
    });
  }

  find(name: RegExp): string[] {
    return this.repo.names(this.path).filter((candidate) => name.test(candidate));
  }

  /** Files here or further down. */
  files(name: RegExp): string[] {
    return this.repo.files(name, this.path);
  }

  mentions(pattern: RegExp, ...names: string[]): boolean {
    return names.some((name) => pattern.test(this.text(name)));
  }

  /** This folder, then each one above it. */
  upward(): Folder[] {
    return upFrom(this.path).map((path) => new Folder(this.repo, path));
  }

  text(name: string): string {
    return this.has(name) ? this.repo.text(pathIn(this.path, name)) : '';
  }

  json(name: string): Values {
    const parse = (): Values => mapAt(parseJson(this.text(name)));
    return this.repo.remember(`json ${pathIn(this.path, name)}`, parse);
  }

  yaml(name: string): Values {
    const document = parseDocument(this.text(name), { uniqueKeys: false, logLevel: 'silent' });
    if (document.errors.length > 0) return {};
    try {
      return mapAt(document.toJS());
    } catch (error) {
      // The library's error for an alias that is undefined or expands too far.
      if (error instanceof ReferenceError) return {};
      throw error;
    }
  }

  toml(name: string): Values {
    try {
      return parseToml(this.text(name));
    } catch (error) {
      if (error instanceof TomlError) return {};
      throw error;
    }
  }
}

/** Reads a command like `cd web && npm test`, which starts from the repo root. */
export function splitLeadingCd(line: string, repo: Repo): { folder: Folder; command: string } {
  const path = LEADING_CD.exec(line)?.slice(1).find(Boolean) ?? '';
  const folder = new Folder(repo, path.replace(/^\.(\/|$)|\/$/g, ''));
  return { folder, command: line.replace(LEADING_CD, '') };
}
