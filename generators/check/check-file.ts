import { isUtf8 } from 'node:buffer';
import { dirname } from 'node:path';
import { buildPowers } from '../agent/powers/powers.ts';
import { referencesInText } from '../agent/references/find.ts';
import type { Reference } from '../agent/references/reference.ts';
import { modelOf } from '../claude/fields.ts';
import type { AgentFolder } from '../claude/folders.ts';
import type { Fields } from '../claude/frontmatter.ts';
import { MAX_FILE_BYTES } from '../claude/loader.ts';
import type { Settings } from '../claude/settings.ts';
import type { AgentSource, LintContext, LoadedAgent } from './agent.ts';
import type { CandidateFile } from './candidates.ts';
import type { AgentSummary, CheckedFile } from './checked-file.ts';
import { judgeAgent, summarize } from './loaded-agent.ts';
import { load } from './lookup.ts';
import { rejectionViolation } from './rejection.ts';
import { FileRepair, isTextFix, type TextResult } from './repairs.ts';
import type { Violation } from './rule.ts';
import { RULES } from './rules/index.ts';
import { obstacleViolation, readViolation, whyNotRead } from './rules/placement.ts';

const PROMPT_BYTES_DECODED = 1000;
const MAX_VIOLATIONS_PER_RULE = 100;
/** Endings that an agent gets by mistake. Others, such as `.md.bak`, turn it off on purpose. */
const WORTH_READING = /\.(?:md|markdown|mdown|mdx|mdc|txt|ya?ml)$|[/\\][^./\\]+$/i;
const AGENT_RULES = RULES.filter((rule) => rule.check);

/** Judges one file by itself. Undefined if it is no agent and was not meant to be one. */
export function checkFile(
  context: LintContext,
  candidate: CandidateFile,
  settingsOf: (agentFolder: AgentFolder) => Settings,
): CheckedFile | undefined {
  const { path: file, agentFolder } = candidate;
  if (candidate.obstacle) {
    if (candidate.misplaced) return undefined;
    return { candidate, violations: [obstacleViolation(candidate)] };
  }
  const isNamed = file === agentFolder.folder;
  if (!isNamed && !WORTH_READING.test(file)) return undefined;
  const notRead = whyNotRead(candidate, context);
  const content = context.disk.readBytes(file, MAX_FILE_BYTES);
  if ('failure' in content) {
    if (notRead && !isNamed) return undefined;
    const violations = [readViolation(content.failure)];
    return { candidate, summary: unloadedSummary(candidate, {}), violations };
  }

  const { bytes } = content;
  const text = headOf(bytes);
  const loaded = load(text, candidate, context.version);
  if (notRead) {
    if (!isNamed && !looksLikeAgent(candidate, loaded.fields)) return undefined;
    const summary = unloadedSummary(candidate, loaded.fields);
    return { candidate, text, summary, violations: [notRead] };
  }

  const checkText = (source: AgentSource): TextResult & { agent?: LoadedAgent } => {
    if (!source.loaded.loads) {
      const violation = rejectionViolation(source);
      return { violations: violation ? [violation] : [] };
    }
    const { name, description } = source.loaded;
    const settings = settingsOf(agentFolder);
    const agent = judgeAgent(Object.assign(source, { name, description, settings }));
    return {
      agent,
      violations: candidate.selected && !context.skipsRules ? findViolations(agent) : [],
    };
  };
  const isLinked = candidate.realPath !== file;
  const source = {
    file,
    agentFolder,
    bytes,
    isUtf8: isUtf8(bytes),
    isLinked,
    text,
    loaded,
    ...context,
  };
  const result = checkText(source);
  const { agent } = result;
  const summary = agent ? summarize(agent) : unloadedSummary(candidate, loaded.fields);
  const references = agent && candidate.selected ? findAgentReferences(agent) : [];
  if (!candidate.selected || !result.violations.some(isTextFix)) {
    return { candidate, text, summary, references, violations: result.violations };
  }
  const repair = new FileRepair(source, result, (repaired) =>
    checkText({ ...source, text: repaired, loaded: load(repaired, candidate, context.version) }),
  );
  return { candidate, text, summary, references, violations: repair.confirmed(), repair };
}

/** Some plugins keep notes with a name and a description in `.claude`. Those are no agents. */
function looksLikeAgent({ path, agentFolder }: CandidateFile, fields: Fields): boolean {
  if (!('name' in fields && 'description' in fields)) return false;
  const isInClaudeFolder = dirname(path) === dirname(agentFolder.folder);
  return !isInClaudeFolder || 'tools' in fields || 'model' in fields;
}

/** The frontmatter and the start of the prompt. Prompts are most of a tree's bytes. */
function headOf(bytes: Buffer): string {
  const closing = bytes.indexOf('\n---', bytes.indexOf('---'));
  return bytes.toString('utf8', 0, closing < 0 ? bytes.length : closing + PROMPT_BYTES_DECODED);
}

/** A `subagent_type` in the prompt of an agent that cannot delegate is only text. */
function findAgentReferences(agent: LoadedAgent): Reference[] {
  const { file, bytes, text, agentFolder, audit, powers } = agent;
  if (!audit || agentFolder.scope === 'folder') return [];
  const delegates = powers.tools.includes('Agent') && bytes.includes('subagent_type');
  const references = referencesInText(file, delegates ? bytes.toString() : text, 'agent');
  return references.filter(({ kind }) => delegates || kind !== 'delegation');
}

function findViolations(agent: LoadedAgent): Violation[] {
  const violations: Violation[] = [];
  for (const rule of AGENT_RULES) {
    if (rule.onlyInAudit && !agent.audit) continue;
    const limit = violations.length + MAX_VIOLATIONS_PER_RULE;
    for (const problem of rule.check?.(agent) ?? []) {
      violations.push({ rule, ...problem });
      if (violations.length >= limit) break;
    }
  }
  return violations;
}

function unloadedSummary({ path, agentFolder }: CandidateFile, fields: Fields): AgentSummary {
  return {
    file: path,
    name: null,
    scope: agentFolder.scope,
    folder: agentFolder.folder,
    active: false,
    description: '',
    model: modelOf(fields),
    tools: [],
    allTools: false,
    guard: 'none',
    powers: buildPowers({ fields: { tools: [] } }),
    fields,
  };
}
