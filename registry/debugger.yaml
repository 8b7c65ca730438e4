summary: Reproduces a failure, fixes it, proves the fix
group: Build
questions:
  - name: checks
    type: commands
    message: Which commands check a change?
    detect: changeChecks
frontmatter:
  description: Reproduces a failure, finds its cause, makes the smallest fix and proves it with a test. Use when asked to fix or debug a bug, a crash or failing tests. Not for only running tests, explaining a CI log or building features.
  tools: [Read, Grep, Glob, Bash, Write, Edit]
  model: inherit
hook:
  kind: work
  examples:
    allow:
      - node -e 'console.log(1)'
      - Edit src/parse.js
    deny:
      - git checkout -- .
      - git commit -am fix
      - Write .claude/settings.json
template: prompts/debugger.md.ejs
examples:
  - checks: [go test ./..., go vet ./...]
