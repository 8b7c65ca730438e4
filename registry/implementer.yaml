summary: Makes one described change, and checks it
group: Build
questions:
  - name: checks
    type: commands
    message: Which commands check a change?
    detect: changeChecks
frontmatter:
  description: Makes one described change to the code, runs the project's checks, and reports what it changed. Use when a feature, refactoring or migration is specified well enough to build without questions. Not for a failure whose cause is unknown, for open design questions, or for an edit of a few lines.
  tools: [Read, Grep, Glob, Bash, Write, Edit]
  model: inherit
hook:
  kind: work
  examples:
    allow:
      - mkdir -p src/export
      - Write src/export/csv.js
    deny:
      - git reset --hard
      - git push
      - Write .claude/settings.json
template: prompts/implementer.md.ejs
examples:
  - checks: [npm test, npm run lint]
