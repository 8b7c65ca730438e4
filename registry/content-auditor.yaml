summary: Runs editorial checks, reports only failures
group: Review
core: 4
suits: { detect: contentDir }
role: [content audit, content check, docs audit, docs check]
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
  description: Checks <%= contentDir || 'the Markdown files that the task names' %> for broken links, leftovers and what the project's editorial checks find. Use after pages are added or edited, and before publishing. It does not edit, judge tone, or compare the text with the code.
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
