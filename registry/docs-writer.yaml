summary: Keeps the docs in step with the code, and edits only them
questions:
  - name: docsDir
    type: text
    message: Which folder holds the docs?
    detect: docsDir
    ifNotFound: No docs folder was found or given, so the docs writer takes its scope from each task, and may edit the project's Markdown and reStructuredText files.
    default: docs
  - name: readme
    type: text
    message: Which file is the README? (empty for none)
    detect: readme
    default: ""
frontmatter:
  description: >-
    Writes and updates the documentation <%= docsDir ? 'in ' + docsDir : 'that the task names' %><%= docsDir && readme && ' and the README' %>.
    Use after a change that users will notice, or when the docs are wrong or missing.
  tools: [Read, Grep, Glob, Write, Edit]
  model: sonnet
hook:
  kind: paths
  allow:
    - "<%= docsDir ? docsDir.replace(/[\\\\/]+$/, '') + '/**' : '**/*.{md,mdx,rst}' %>"
    - <%= readme %>
  examples:
    allow:
      - Write <%= docsDir.replace(/[\\/]+$/, '') || '.' %>/guide.md
      - <%= readme && 'Edit ' + readme %>
    deny:
      - Write .claude/settings.json
      - Write <%= docsDir.replace(/[\\/]+$/, '') || '.' %>/../package.json
template: prompts/docs-writer.md.ejs
examples:
  - { docsDir: docs, readme: README.md }
