import * as v from 'valibot';
import { isMap } from '../shared/values.ts';
import { ALL_HOOK_KINDS, SELECTABLE_HOOK_KINDS } from '../wiring/hook-kinds.ts';
import { startCheckFile, startCheckFolder } from '../wiring/start-check.ts';
import { TARGET_KINDS } from '../wiring/target.ts';

export const FORMAT = 3;

export const AGENT_NAME = /^[a-z0-9][a-z0-9-]*$/;
/** The one name outside the rule: it has to match the built-in agent that it replaces. */
export const EXPLORE = 'Explore';
/** The `source` of an agent that its user wrote. Its `template` is its own name. */
export const ADOPTED = 'adopted';
/** A lock comes with a cloned repo, so its paths are held to plain names under hooks/. */
export const HOOK_PATH = /^hooks(\/\w[\w.-]*)+$/;
/** A file of a skill that came with a template. The start check's skill is never one. */
export const SKILL_PATH = /^skills\/(?!subagent-guard)\w[\w.-]*(\/(?!\.\.?(\/|$))[^/\\]+)+$/i;

/** An adopted agent's name may hold any character, and its policy is named after it. */
const POLICY_PATH = /^hooks\/[^/\\]+\.policy\.json$/;
/** In the target's own folder, or in that of a package below the project's root. */
const AGENT_PATH = /^(\.\.(\/(?!\.\.\/)[^/\\]+)+\/\.claude\/)?agents(\/(?!\.\.\/)[^/\\]+)+$/;

const texts = v.array(v.string());
const hookPath = v.pipe(
  v.string(),
  v.check((path) => HOOK_PATH.test(path) || POLICY_PATH.test(path), 'must be a path under hooks/'),
);
/** In release 0.2.0, the start check had a script of its own. */
const skillPath = v.picklist(
  TARGET_KINDS.flatMap((kind) => [startCheckFile(kind), `${startCheckFolder(kind)}/check.cjs`]),
);

const ownPath = v.pipe(
  v.string(),
  v.check(
    (path) => [HOOK_PATH, POLICY_PATH, SKILL_PATH].some((pattern) => pattern.test(path)),
    'must be a path under hooks/ or skills/',
  ),
);
/** An offset, the number of characters to take out there, and the text to put in. */
const splice = v.tuple([v.number(), v.number(), v.string()]);

const overridesSchema = v.object({
  /** null drops a field of the template. */
  fields: v.optional(v.record(v.string(), v.unknown())),
  prompt: v.optional(v.string()),
  /** Lines for the end of the prompt. */
  instructions: v.optional(texts),
  /** MCP servers, as typed after --mcp-server. */
  servers: v.optional(texts),
  hook: v.optional(v.picklist(SELECTABLE_HOOK_KINDS)),
  allowCommands: v.optional(texts),
  allowPaths: v.optional(texts),
  denyCommands: v.optional(texts),
  denyPaths: v.optional(texts),
  /** Commands among the flags and answers whose final `*` is the shell's glob, and no pattern. */
  exactCommands: v.optional(texts),
  /** False after --no-start-check. */
  startCheck: v.optional(v.boolean()),
});

const hookSchema = v.object({
  kind: v.picklist(ALL_HOOK_KINDS),
  /** The policy, or the script that the hook runs. */
  file: hookPath,
  examples: v.object({ allow: texts, deny: texts }),
});

const adoptionSchema = v.object({
  /** Where the agent's file was last seen, from the target's folder. */
  file: v.pipe(v.string(), v.regex(AGENT_PATH, 'must be a path under agents/')),
  /** The fields that gave it its powers before adoption, as an agent file without a prompt. */
  original: v.string(),
  /** The lines of the fields that adoption rewrites, as its author wrote them. Not in format 2. */
  lines: v.optional(v.string()),
  /** The policy that it had already, having been wired by hand. */
  policy: v.optional(v.string()),
  /** Its job seemed to be reading, so it was proposed no editing tool. */
  readsOnly: v.optional(v.boolean()),
  /** Its job is to change things with an open shell, so it was proposed the `work` preset. */
  works: v.optional(v.boolean()),
  /** The tools that its prompt needs, which it keeps where its file has no list. */
  needs: v.optional(texts),
});

export const recordSchema = v.object({
  template: v.string(),
  source: v.string(),
  commit: v.optional(v.string()),
  /** Tells that rendering the agent again would change nothing. */
  fingerprint: v.optional(v.string()),
  adopted: v.optional(adoptionSchema),
  answers: v.record(v.string(), v.union([v.string(), v.boolean(), texts])),
  overrides: v.optional(overridesSchema),
  hook: v.optional(hookSchema),
  /** The agent's other files as generated, by path from the target's folder. */
  files: v.optional(v.record(ownPath, v.string())),
  /** Set once an edit to the policy is accepted, which `files` then has: the policy without it. */
  uneditedPolicy: v.optional(v.string()),
  /** The agent's file as generated. For an adopted agent, only what decides its powers. */
  text: v.string(),
});

export const headSchema = v.object({
  version: v.picklist([1, 2, FORMAT]),
  guard: v.optional(v.record(v.union([hookPath, skillPath]), v.string())),
  /** For a settings file, by name: how to get it back as it was found once our entries are out. */
  settings: v.optional(
    v.record(v.string(), v.object({ digest: v.string(), splices: v.array(splice) })),
  ),
  agents: v.custom<Record<string, unknown>>(isMap, 'must be a map of agents'),
});

/** What the user's flags changed in the template. */
export type Overrides = v.InferOutput<typeof overridesSchema>;
export type Adoption = v.InferOutput<typeof adoptionSchema>;
export type HookRecord = v.InferOutput<typeof hookSchema>;
export type AgentRecord = v.InferOutput<typeof recordSchema>;
export type SettingsLayouts = v.InferOutput<typeof headSchema>['settings'];
export type Splice = v.InferOutput<typeof splice>;
