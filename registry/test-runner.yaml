summary: Runs the tests and reports only the failures
core: 2
suits: { detect: testCommand }
questions:
  - name: testCommand
    type: text
    message: Which command runs the tests?
    detect: testCommand
frontmatter:
  description: Runs the project's tests and reports only the failures. Use after changing code, or when asked whether the tests pass.
  tools: [Read, Grep, Glob, Bash]
  model: haiku
  maxTurns: 15
hook:
  kind: commands
  allow:
    - <%= testCommand %>
  examples:
    allow:
      - <%= testCommand %>
      - <%= testCommand %> 2>&1 | tail -n 80
    deny:
      - <%= testCommand %> && git stash
      - npm install left-pad
template: prompts/test-runner.md.ejs
examples:
  - testCommand: npm test
  - testCommand: uv run pytest
  - testCommand: go test ./...
