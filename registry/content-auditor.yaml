summary: Runs editorial checks and reports only the failures
core: 4
suits: { detect: contentDir }
questions:
  - name: contentDir
    type: text
    message: Which folder holds the content?
    detect: contentDir
    ifNotFound: No folder of Markdown content was found or given, so the content auditor takes its scope from each task.
    default: content
  - name: checks
    type: commands
    message: Which commands check the content?
    detect: contentChecks
frontmatter:
  description: Runs the editorial checks on <%= contentDir || 'the Markdown files that the task names' %> and reports only the failures. Use after content<%= contentDir && ' there' %> is added or edited, and before publishing.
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
