import { quoted, refuse } from '../refusal.ts';
import { exactText, isWord } from '../shell/args.ts';
import type { Arg, Call } from '../types.ts';
import { type Parsed, valuesOf } from './options.ts';
import { checkSubcommand, type Form, type Tool } from './subcommands.ts';

// Left out on purpose: -H and --context name another daemon, and `compose config -o` writes.
const DOCKER_LIST = '-a -f= -q --all --filter= --format= --no-trunc --quiet';
const DOCKER_LOGS = '-f -n= -t --follow --since= --tail= --timestamps --until=';

const DOCKER: Tool = {
  example: 'docker ps -a',
  forms: {
    'ps|container ls|container ps': `${DOCKER_LIST} -l -n= -s --last= --latest --size`,
    'logs|container logs': `${DOCKER_LOGS} --details`,
    'images|image ls': `${DOCKER_LIST} --digests`,
    'network ls|volume ls|context ls': DOCKER_LIST,
    'inspect|container inspect|image inspect|network inspect|volume inspect':
      '-f= -s --format= --size --type=',
    'history|image history': '-H -q --format= --human --no-trunc --quiet',
    'stats|container stats': '-a --all --format= --no-stream --no-trunc',
    'port|top|diff|context show': '',
    'info|version|system info': '-f= --format=',
    'system df': '-v --format= --verbose',
  },
};

const COMPOSE: Tool = {
  example: 'docker compose logs --tail 50',
  globals: '-f= -p= --ansi= --env-file= --file= --profile= --project-name=',
  forms: {
    'ps|ls|images': composeForm(
      '-a -q --all --filter= --format= --no-trunc --quiet --services --status=',
    ),
    logs: composeForm(`${DOCKER_LOGS} --no-color --no-log-prefix`),
    config: composeForm(
      '-q --format= --images --no-interpolate --profiles --quiet --services --volumes',
    ),
    'port|top|version': composeForm('--short'),
  },
};

export function checkDocker(args: Arg[], call: Call): void {
  if (isWord(args[0], 'compose')) checkCompose(args.slice(1), call);
  else checkSubcommand('docker', DOCKER, args, call);
}

export function checkCompose(args: Arg[], call: Call): void {
  checkSubcommand('docker compose', COMPOSE, args, call);
}

function composeForm(options: string): Form {
  return { options, check: checkComposeFiles };
}

/** Compose fetches a file that is given as a URL or a git address. */
function checkComposeFiles(parsed: Parsed): void {
  const files = valuesOf(parsed, '-f', '--file').map(exactText);
  const remote = files.find((file) => /^[^/]{2,}:|^github\.com\//.test(file));
  if (remote)
    refuse(
      `${quoted(remote)} is not a local file, so Compose would download it`,
      `Use a form such as: ${COMPOSE.example}`,
    );
}
