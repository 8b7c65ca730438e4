summary: Runs editorial checks and reports only the failures
core: 4
suits: { detect: contentDir }
questions:
  - name: contentDir
    type: text
    message: Which folder holds the content?
    detect: contentDir
    default: content
  - name: checks
    type: commands
    message: Which commands check it? (separate with ; or leave empty)
frontmatter:
  description: Runs the editorial checks on <%= contentDir %> and reports only the failures. Use after content there is added or edited, and before publishing.
  tools: [Read, Grep, Glob, Bash]
  model: haiku
  maxTurns: 25
hook:
  kind: commands
  allow:
    - <%= checks.join('\n') %>
  examples:
    allow:
      - git status --short
      - <%= checks.join('\n') %>
    deny:
      - sed -i 's/teh/the/' index.md
template: prompts/content-auditor.md.ejs
examples:
  - contentDir: docs
    checks: [vale docs, npm run lint:md]
