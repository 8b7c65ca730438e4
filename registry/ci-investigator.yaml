summary: Finds the cause in a failed CI run's logs
group: Test
frontmatter:
  description: Reads the logs of a failed GitHub Actions run through gh, and reports the cause. Use when such a run fails on a branch or pull request, or when given its link or number. It fixes nothing, runs no tests, and cannot read other CI services.
  tools: [Read, Grep, Glob, Bash]
  model: haiku
  maxTurns: 20
hook:
  kind: read-only
  examples:
    allow:
      - gh run list --status failure --limit 5
      - gh run view 123 --log-failed | tail -n 200
      - gh pr checks 12
    deny:
      - gh run rerun 123
      - gh workflow run deploy.yml
      - gh auth token
template: prompts/ci-investigator.md.ejs
