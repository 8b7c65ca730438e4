// Programs that manage a forge, containers, a cluster or a cloud account. Only what reads, or works
// on local files, passes: these have too many ways to change something for a list of those.
import { hasOption, valuesOf } from '../programs/options.ts';
import type { Arg } from '../types.ts';
import { splitOptions, texts } from './options.ts';
import type { Risk } from './types.ts';

interface Service {
  programs: RegExp;
  effect: string;
  /** Its harmless verbs, beside those that all share. */
  harmless?: RegExp;
}

const SERVICES: Service[] = [
  {
    programs: /^(gh|glab|hub|tea)$/,
    effect: 'writes to the forge',
    harmless: /^(checks|checkout|clone|download|trace)$/,
  },
  {
    programs: /^(docker|podman|nerdctl|(docker|podman)-compose|colima|minikube|kind|k3d|vagrant)$/,
    effect: 'changes containers',
    harmless: /^(images|port|stats|df|config)$/,
  },
  {
    programs:
      /^(kubectl|oc|helm|helmfile|kustomize|argocd|flux|istioctl|skaffold|tilt|eksctl|nomad)$/,
    effect: 'changes a cluster',
    harmless: /^(api-\w+|cluster-info|current-context|can-i|wait|kustomize|dep|dependency|repo)$/,
  },
  {
    programs: /^(terraform|tofu|terragrunt|pulumi|cdk|cdktf|sam|serverless|sls|sst)$/,
    effect: 'changes a cloud account',
    harmless: /^(init|plan|fmt|output|providers|graph|preview|synth|package|print|offline|local)$/,
  },
  {
    programs:
      /^(aws|gcloud|gsutil|bq|az|doctl|fly|flyctl|heroku|vercel|netlify|wrangler|firebase|supabase|railway|amplify|eb|rclone|s3cmd|stripe|vault)$/,
    effect: 'changes a cloud account',
    harmless:
      /^(dev|serve|types|gen|emulators|tail|read|scan|cat|du|wait|(filter|head|batch-get)-.*)$/,
  },
];

const HARMLESS_VERB =
  /^((get|list|describe)(-.*)?|ls|ps|show|view|status|logs?|diff|inspect|history|info|top|events|explain|search|watch|version|help|whoami|validate|lint|template|build)$/;

/** One of these before a harmless verb makes that a name, as in `docker run alpine ls`. */
const CHANGING_VERB =
  /^((create|delete|put|update|set)(-.*)?|run|exec|apply|edit|patch|rm|rmi|cp|mv|sync|push|deploy|destroy|install|uninstall|upgrade|start|stop|restart|kill|up|down|scale|label|annotate|comment|close|merge|add|remove|ssh|tag)$/;

/** First words that are the name of a group of commands, though they look like a verb. */
const GROUP = /^((gh|gcloud) (run|label)|(aws|gcloud) (logs|events|deploy)|gh (release|repo)) /;

const OPTIONS_WITH_VALUE = `-n -f -p -R -c -a --namespace --context --kubeconfig --file --profile
  --project --project-name --env-file --region --repo --app`;

export function isService(name: string): boolean {
  return SERVICES.some(({ programs }) => programs.test(name));
}

export function serviceRisk(name: string, args: Arg[]): Risk | undefined {
  const service = SERVICES.find(({ programs }) => programs.test(name));
  if (!service) return undefined;
  const { effect, harmless } = service;
  const parsed = splitOptions(args, OPTIONS_WITH_VALUE);
  const operands = texts(parsed.operands);
  if (name === 'gh' && operands[0] === 'api') {
    return sendsToApi(args) ? { command: 'gh api', effect } : undefined;
  }
  // Alone, `vercel` deploys.
  const asksAboutItself = name !== 'vercel' || hasOption(parsed, '--version', '-v');
  if (operands.length === 0 && asksAboutItself) return undefined;

  const groups = GROUP.test(`${name} ${operands[0]} `) ? 1 : 0;
  const words = operands.slice(groups, 5).flatMap((word) => word.split(':'));
  const isHarmless = (word: string): boolean =>
    HARMLESS_VERB.test(word) || harmless?.test(word) === true;
  const verb = words.find((word) => isHarmless(word) || CHANGING_VERB.test(word));
  if (verb !== undefined && isHarmless(verb) && !hasOption(parsed, '--push')) return undefined;
  const end = operands.indexOf(verb ?? '');
  const names = operands
    .slice(0, end < 0 ? 2 : end + 1)
    .filter((word) => /^[a-z][\w:-]*$/.test(word));
  return { command: [name, ...names].join(' '), effect };
}

function sendsToApi(args: Arg[]): boolean {
  const fieldOptions = ['-f', '-F', '--field', '--raw-field', '--input'];
  const parsed = splitOptions(args, `-X --method -H --header -q --jq ${fieldOptions.join(' ')}`);
  const fields = valuesOf(parsed, ...fieldOptions);
  if (texts(parsed.operands).includes('graphql')) {
    const query = fields.find(({ text }) => text.startsWith('query='));
    return !/^query=\s*(query\b|\{)/.test(query?.text ?? '');
  }
  const [method] = valuesOf(parsed, '-X', '--method');
  return method ? method.text.toUpperCase() !== 'GET' : fields.length > 0;
}
