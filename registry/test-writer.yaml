summary: Writes and runs tests, editing only test files
group: Test
questions:
  - name: testCommand
    type: text
    message: Which commands run the tests?
    list: testCommands
    detect: testCommand
  - { name: testFilters, type: lines, detect: testFilters, derived: true }
  - name: testFiles
    type: text
    message: Which files are tests? (globs, as in test/**)
    list: testGlobs
    detect: testFiles
    ifNotFound: No test files were found or given, so the test writer may create only files that are named like tests, where each task says.
frontmatter:
  description: Writes and runs new tests for existing code, and reports the bugs that they show. Use when asked to add tests, or for a failing test that reproduces a bug. It edits only test files, so it is not for making failing tests pass.
  tools: [Read, Grep, Glob, Bash, Write, Edit]
  model: sonnet
  maxTurns: 40
hook:
  run:
    - <%= testCommands.join('\n') %>
  edit:
    - <%= testGlobs.join('\n') %>
    - "<%= testFiles ? '' : '**/*.{test,spec}.{js,jsx,mjs,cjs,ts,tsx}' %>"
    - "<%= testFiles ? '' : '**/*_test.{go,py,rb,exs,dart}' %>"
    - "<%= testFiles ? '' : '**/{test_*.py,*_spec.rb,tests/*.rs}' %>"
    - "<%= testFiles ? '' : '**/*{Test,Tests}.{java,kt,cs,php,swift}' %>"
  examples:
    allow:
      - <%= testCommand %>
      - "Write <%= (testFiles || '*.test.js').replace(/\\{([^,}]*)[^}]*\\}/g, '$1').replace(/\\*+|(?<=\\/)$/g, 'sample').replace(/\\?/g, 'a') %>"
    deny:
      - Write package.json
      - Write .claude/settings.json
      - <%= testCommand %> && git stash
template: prompts/test-writer.md.ejs
examples:
  - { testCommand: npm test, testFiles: ["test/**", "**/*.spec.ts"] }
  - {
      testCommand: go test ./...,
      testFiles: "**/*_test.go",
      testFilters: [go test -run TestName ./pkg/...],
    }
  - { testCommand: uv run pytest, testFiles: "" }
