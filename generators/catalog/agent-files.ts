import { posix } from 'node:path';
import { repairForInstall } from '../agent/repair/index.ts';
import { CONFIG_FOLDER } from '../claude/folders.ts';
import { loadAgent } from '../claude/loader.ts';
import { readExportRecord } from '../lock/export-record.ts';
import { UserError } from '../shared/errors.ts';
import { inlineCommand } from '../shared/terminal/command-line.ts';
import { firstSentence, slug } from '../shared/values.ts';
import { GUARD_FOLDER } from '../wiring/files.ts';
import { isInAgentsFolder, isMeantAsAgent, mayBeAgent } from './meant-as-agent.ts';
import { readSourceFile, type Source, sourceFiles } from './sources/source.ts';
import type { Template, TemplateRef } from './template.ts';

const SCRIPT_PATH = /\.claude\/(hooks\/(?:\w[\w.-]*\/)*\w[\w.-]*)/g;

/** The agent files of a collection, under the names that they give themselves. */
export function agentFileTemplates(source: Source): TemplateRef[] {
  const templateRefs = new Map<string, TemplateRef>();
  // An exported agent's guard lies in its plugin, so a copy of its file would have none.
  const exported = readExportRecord(source.folder).files;
  const paths = sourceFiles(source, '.').filter((path) => mayBeAgent(path) && !(path in exported));
  const hasAgentsFolder = paths.some(isInAgentsFolder);
  for (const path of paths) {
    const templateRef = readTemplateRef(source, path, hasAgentsFolder);
    if (!templateRef) continue;
    const id = templateRefs.has(templateRef.id) ? path.slice(0, -'.md'.length) : templateRef.id;
    templateRefs.set(id, { id, source, load: () => ({ ...templateRef.load(), id }) });
  }
  return [...templateRefs.values()];
}

function readTemplateRef(
  source: Source,
  path: string,
  hasAgentsFolder: boolean,
): TemplateRef | undefined {
  try {
    const text = readSourceFile(source, path) ?? '';
    if (!isMeantAsAgent(path, text, hasAgentsFolder)) return undefined;
    const template = parseAgentFile(source, path, text);
    return { id: template.id, source, load: () => template };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const load = (): never => {
      throw error;
    };
    return { id: slug(posix.basename(path, '.md')), source, load };
  }
}

function parseAgentFile(source: Source, path: string, original: string): Template {
  const text = repairForInstall(original, posix.basename(path));
  const agent = loadAgent(text);
  if (!agent.loads) {
    throw new UserError(
      `${path}:1: ${agent.reason}`,
      `Fix the file; ${inlineCommand('check')} shows how.`,
    );
  }

  const name = slug(agent.name) || slug(posix.basename(path, '.md'));
  return {
    id: name,
    source,
    place: () => `${path}:1`,
    summary: firstSentence(agent.description),
    questions: [],
    frontmatter: { ...agent.fields, name },
    hook: { kind: 'none' },
    prompts: [],
    hookFiles: [],
    examples: [],
    plain: { text, scripts: scriptsNamedIn(agent.fields.hooks, source) },
  };
}

/** A hook is no use without its script, so one that the source holds comes along. */
function scriptsNamedIn(hooks: unknown, source: Source): Record<string, string> {
  const scripts: Record<string, string> = {};
  for (const [, path = ''] of JSON.stringify(hooks ?? '').matchAll(SCRIPT_PATH)) {
    const isOurs = path.toLowerCase().startsWith(GUARD_FOLDER) || /\.policy\.json$/i.test(path);
    const text = isOurs ? undefined : readSourceFile(source, `${CONFIG_FOLDER}/${path}`);
    if (text !== undefined) scripts[path] = text;
  }
  return scripts;
}
