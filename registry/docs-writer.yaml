summary: Keeps the docs in step with the code, and edits only them
questions:
  - name: docsDir
    type: text
    message: Which folder holds the docs?
    detect: docsDir
    default: docs
frontmatter:
  description: Writes and updates the documentation in <%= docsDir %> and the README. Use after a change that users will notice, or when the docs are wrong or missing.
  tools: [Read, Grep, Glob, Write, Edit]
  model: sonnet
hook:
  kind: paths
  allow:
    - <%= docsDir.replace(/[\\/]+$/, '') %>/**
    - README.md
  examples:
    allow:
      - Write <%= docsDir.replace(/[\\/]+$/, '') %>/guide.md
      - Edit README.md
    deny:
      - Write .claude/settings.json
      - Write <%= docsDir.replace(/[\\/]+$/, '') %>/../package.json
template: prompts/docs-writer.md.ejs
