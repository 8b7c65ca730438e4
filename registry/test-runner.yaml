summary: Runs the tests and reports only the failures
group: Test
core: 2
suits: { detect: testCommand }
role: [tester, test runner, run tests, test executor]
questions:
  - name: testCommand
    type: text
    message: Which commands run the tests?
    list: testCommands
    detect: testCommand
  - { name: testRuns, type: lines, detect: testRuns, derived: true }
  - { name: testFilters, type: lines, detect: testFilters, derived: true }
frontmatter:
  description: Runs the project's tests and reports only the failures, with their likely causes. Use when asked whether the tests pass, why one fails, or whether a change broke anything. It cannot edit, so it is not for fixing failures or updating snapshots.
  tools: [Read, Grep, Glob, Bash]
  model: haiku
  maxTurns: <%= 10 + 5 * testCommands.length + testRuns.length %>
hook:
  kind: commands
  allow:
    - <%= testCommands.join('\n') %>
  examples:
    allow:
      - <%= testCommands.join('\n') %>
      - <%= testCommand %> 2>&1 | tail -n 80
    deny:
      - <%= testCommand %> && git stash
      - npm install left-pad
template: prompts/test-runner.md.ejs
examples:
  - testCommand: npm test
  - testCommand: uv run pytest
  - testCommand: [make test, go test ./...]
  - testCommand: [pnpm test, cargo test]
    testRuns: [pnpm --no-bail -r test, cargo test --no-fail-fast]
    testFilters: [pnpm -C packages/cart test src/a.test.ts -t 'name']
