// Programs that manage a forge, containers, a cluster or a cloud account. Only what reads, or works
// on local files, passes: these have too many ways to change something for a list of those.

import { hasOption, valuesOf } from '../programs/options.ts';
import type { Arg } from '../types.ts';
import { splitOptions } from './options.ts';
import { findCommand, findRow, isOneOf, texts } from './tables.ts';
import type { Risk } from './types.ts';

/** What the programs change, and their harmless verbs beside those that all share. */
const SERVICES: Record<string, { effect: string; harmless: string }> = {
  'gh|glab|hub|tea': {
    effect: 'changes something on the git host',
    harmless: 'checks|checkout|clone|download|trace',
  },
  'docker|podman|nerdctl|docker-compose|podman-compose|colima|minikube|kind|k3d|vagrant': {
    effect: 'changes containers',
    harmless: 'images|port|stats|df|config',
  },
  'kubectl|oc|helm|helmfile|kustomize|argocd|flux|istioctl|skaffold|tilt|eksctl|nomad': {
    effect: 'changes a cluster',
    harmless:
      'api-resources|api-versions|cluster-info|current-context|can-i|wait|kustomize|dependency',
  },
  'terraform|tofu|terragrunt|pulumi|cdk|cdktf|sam|serverless|sls|sst': {
    effect: 'changes a cloud account',
    harmless: 'init|plan|fmt|output|providers|graph|preview|synth|package|print|offline|local',
  },
  'aws|gcloud|gsutil|bq|az|doctl|rclone|s3cmd|stripe|vault': {
    effect: 'changes a cloud account',
    harmless: 'tail|read|scan|cat|du|wait|filter-log-events|head-object|head-bucket',
  },
  'fly|flyctl|heroku|vercel|netlify|wrangler|firebase|supabase|railway|amplify|eb': {
    effect: 'changes a cloud account',
    harmless: 'dev|serve|types|gen|emulators|tail',
  },
  tmux: {
    effect: 'starts or steers a shell whose commands the guard cannot see',
    harmless: 'capture-pane|display|display-message|has-session',
  },
};

/** `describe-instances` counts as `describe`. */
const HARMLESS_VERBS = `get|list|describe|ls|ps|show|view|status|log|logs|diff|inspect|history|info|top|\
events|explain|search|watch|version|help|whoami|validate|lint|template|build`;

/** One of these before a harmless verb makes that a name, as in `docker run alpine ls`. */
const CHANGING_VERBS = `new|send|split|create|delete|put|update|set|run|exec|apply|edit|patch|rm|rmi|cp|mv|sync|push|\
deploy|destroy|install|uninstall|upgrade|start|stop|restart|kill|up|down|scale|label|annotate|\
comment|close|merge|add|remove|ssh|tag`;

/** Groups of commands whose name looks like a verb. */
const GROUPS = 'gh run|label, gcloud run|deploy, aws logs|events|deploy';

const OPTIONS_WITH_VALUE = `-n -f -p -R -c -a --namespace --context --kubeconfig --file --profile
  --project --project-name --env-file --region --repo --app`;
const API_FIELDS = ['-f', '-F', '--field', '--raw-field', '--input'];

export function isService(name: string): boolean {
  return findRow(SERVICES, [name]) !== undefined;
}

export function findServiceRisk(name: string, args: Arg[]): Risk | undefined {
  const service = findRow(SERVICES, [name])?.row;
  if (!service) return undefined;
  const { effect, harmless } = service;
  const parsed = splitOptions(args, OPTIONS_WITH_VALUE);
  const operands = texts(parsed.operands);
  if (name === 'gh' && operands[0] === 'api') {
    return writesThroughApi(args) ? { command: 'gh api', effect } : undefined;
  }
  // Alone, each prints its help, but `vercel` deploys and `tmux` starts a shell.
  const printsHelp = !isOneOf(name, 'vercel|tmux') || hasOption(parsed, '--version', '-v', '-V');
  if (operands.length === 0 && printsHelp) return undefined;

  const isAmong = (word: string, verbs: string): boolean =>
    isOneOf(word, verbs) || isOneOf(word.split('-')[0], verbs);
  const isHarmless = (word: string): boolean =>
    isOneOf(word, harmless) || isAmong(word, HARMLESS_VERBS);
  const start = findCommand(GROUPS, [name, ...operands]) ? 1 : 0;
  const words = operands.slice(start, 5).flatMap((word) => word.split(':'));
  const verb = words.find((word) => isHarmless(word) || isAmong(word, CHANGING_VERBS)) ?? '';
  if (isHarmless(verb) && !hasOption(parsed, '--push')) return undefined;

  const length = operands.indexOf(verb, start) + 1 || 2;
  const names = operands.slice(0, length).filter((word) => /^[a-z][\w:-]*$/.test(word));
  return { command: [name, ...names].join(' '), effect };
}

function writesThroughApi(args: Arg[]): boolean {
  const parsed = splitOptions(args, `-X --method -H --header -q --jq ${API_FIELDS.join(' ')}`);
  const fields = valuesOf(parsed, ...API_FIELDS);
  if (texts(parsed.operands).includes('graphql')) {
    const query = fields.find(({ text }) => text.startsWith('query='));
    return !/^query=\s*(query\b|\{)/.test(query?.text ?? '');
  }
  const [method] = valuesOf(parsed, '-X', '--method');
  return method ? method.text.toUpperCase() !== 'GET' : fields.length > 0;
}
