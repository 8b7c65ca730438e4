import { quoted, refuse, refuseWrite } from '../refusal.ts';
import { exactText } from '../shell/args.ts';
import type { Arg } from '../types.ts';
import { type Parsed, valuesOf } from './options.ts';
import { type Form, NO_OPERANDS, withSubcommands } from './subcommands.ts';

// Left out on purpose: --web starts a browser, --hostname names another host, --cache writes,
// and --show-token prints a secret.
const GH_OUTPUT = '-q: -t: --json= --jq: --template: --help';
const GH_LIST = '-L= --limit=';
const GH_ISSUE_FILTERS = `${GH_LIST} -a= -A= -l= -s= -S: --app= --assignee= --author= --label=
  --search: --state=`;
const GH_SEARCH = `${GH_LIST} --archived? --assignee= --author= --base= --closed= --commenter=
  --committer= --created= --draft? --extension= --filename= --head= --include-prs --involves=
  --label= --language= --match= --mentions= --merged? --merged-at= --order= --owner= --review=
  --review-requested= --reviewed-by= --sort= --stars= --state= --topic= --updated= --visibility=`;

/** gh takes the host from a URL, and from the first part of HOST/OWNER/REPO. */
const GITHUB_REPO = /^((https:\/\/)?github\.com\/(?=.+\/))?([\w-]+\/)?[\w.-]+$/;
const NUMBER_BRANCH_OR_URL = /^(https:\/\/github\.com\/.*|#?[\w./@+-]+|[\w-]+:\w[\w./-]*)$/;
const API_PATH = /^(https:\/\/api\.github\.com\/|\/)?(?!graphql)[a-z_]+([/?]|$)/;
const API_HEADER = /^(Accept|X-GitHub-Api-Version):[\w ./+*-]+$/i;
const API_WAY =
  "Use a form such as: gh api repos/OWNER/REPO/pulls/7/comments --paginate --jq '.[].body'";

export const checkGh = withSubcommands('gh', {
  example: 'gh pr view 7 --json title,body',
  globals: '-R= --repo=',
  forms: {
    'pr view|issue view': ghForm('-c --comments', NUMBER_BRANCH_OR_URL),
    'pr diff': ghForm('-e= --color= --exclude= --name-only --patch', NUMBER_BRANCH_OR_URL),
    'pr checks': ghForm('-i= --fail-fast --interval= --required --watch', NUMBER_BRANCH_OR_URL),
    'pr list|pr ls': ghForm(`${GH_ISSUE_FILTERS} -B= -d -H= --base= --draft --head=`, NO_OPERANDS),
    'issue list|issue ls': ghForm(`${GH_ISSUE_FILTERS} -m= --mention= --milestone=`, NO_OPERANDS),
    'pr status|issue status': ghForm('-c --conflict-status', NO_OPERANDS),
    'run list|run ls': ghForm(
      `${GH_LIST} -a -b= -c= -e= -s= -u= -w= --all --branch= --commit= --created= --event=
        --status= --user= --workflow=`,
      NO_OPERANDS,
    ),
    'run view': ghForm(
      '-a= -j= -v --attempt= --exit-status --job= --log --log-failed --verbose',
      /^\d+$/,
    ),
    'run watch': ghForm('-i= --compact --exit-status --interval=', /^\d+$/),
    'workflow list|workflow ls': ghForm(`${GH_LIST} -a --all`, NO_OPERANDS),
    'workflow view': ghForm('-r= -y --ref= --yaml', /^[^:]+$/),
    'release list|release ls': ghForm(
      `${GH_LIST} -O= --exclude-drafts --exclude-pre-releases --order=`,
      NO_OPERANDS,
    ),
    'release view': ghForm('', /^[^:]+$/),
    'repo view': ghForm('-b= --branch=', GITHUB_REPO),
    'repo list|repo ls': ghForm(
      `${GH_LIST} -l= --archived --fork --language= --no-archived --source --topic= --visibility=`,
      /^[\w-]+$/,
    ),
    'label list|label ls': ghForm(`${GH_LIST} -S: --order= --search: --sort=`, NO_OPERANDS),
    'search code|search commits|search issues|search prs|search repos': ghForm(GH_SEARCH, /^/),
    'cache list|secret list|variable list': ghForm(GH_LIST, NO_OPERANDS),
    'auth status': { options: '-a --active', operands: NO_OPERANDS },
    api: {
      options: `-f= -F= -H= -i -q: -t: -X= --field= --header= --include --jq: --method=
        --paginate --raw-field= --silent --slurp --template:`,
      check: checkGhApi,
    },
  },
});

function ghForm(options: string, operands: RegExp): Form {
  return { options: `${GH_OUTPUT} -R= --repo= ${options}`, operands, check: checkGhRepos };
}

function checkGhRepos(parsed: Parsed): void {
  const repos = valuesOf(parsed, '-R', '--repo').map(exactText);
  const elsewhere = repos.find((repo) => !GITHUB_REPO.test(repo));
  if (elsewhere)
    refuse(
      `${quoted(elsewhere)} could name a repository on another host than GitHub`,
      'Name it as --repo OWNER/REPO.',
    );
}

function checkGhApi(parsed: Parsed): void {
  const [endpoint, ...others] = parsed.operands;
  if (!endpoint || others.length > 0 || !isApiPath(endpoint)) {
    refuse("gh api may be given only one path of GitHub's REST API", API_WAY);
  }
  const methods = valuesOf(parsed, '-X', '--method').map(exactText);
  if (methods.some((method) => method !== 'GET'))
    refuseWrite('gh api may send only GET requests', API_WAY);
  const fields = valuesOf(parsed, '-f', '-F', '--field', '--raw-field').map(exactText);
  if (fields.length > 0 && methods.length === 0) {
    refuseWrite(
      'gh api sends a POST request when it is given a field',
      'Add -X GET, or put the query in the path.',
    );
  }
  if (fields.some((field) => field.includes('=@')))
    refuse('a field with `=@` would send a file to GitHub', API_WAY);
  const headers = valuesOf(parsed, '-H', '--header').map(exactText);
  const odd = headers.find((header) => !API_HEADER.test(header));
  if (odd) refuse(`gh api may not send the header ${quoted(odd)}`, 'Send only an Accept header.');
}

/** Once a word starts as a path, nothing that follows can make it a URL. */
function isApiPath({ text, exact }: Arg): boolean {
  const start = API_PATH.exec(text);
  return start !== null && (exact || start[2] !== '');
}
