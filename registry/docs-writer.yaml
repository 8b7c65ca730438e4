summary: Keeps the docs true, and edits only them
group: Build
questions:
  - name: docsDir
    type: text
    message: Which folder holds the docs?
    detect: docsDir
    ifNotFound: No docs folder was found or given, so the docs writer takes its scope from each task, and may edit only README files and pages in documentation folders.
    default: docs
  - name: readme
    type: text
    message: Which file is the README?
    detect: readme
    default: ""
  - name: checks
    type: commands
    message: Which commands check the docs?
    detect: docsChecks
frontmatter:
  description: >-
    Writes and updates the documentation <%= docsDir ? 'in ' + docsDir : 'that the task names' %><%= docsDir && readme && ' and the README' %>.
    Use after a change that users will notice, or when the docs may be wrong or missing.
    It does not edit code or the comments in it, and does not proofread.
  tools: [Read, Grep, Glob, Bash, Write, Edit]
  model: sonnet
hook:
  kind: paths
  allow:
    - <%= docsDir && docsDir.replace(/[\\/]+$/, '') + '/**' %>
    # Not all Markdown, which would include CLAUDE.md and other instructions to agents.
    - "<%= docsDir ? '' : '**/README.{md,mdx,rst}' %>"
    - "<%= docsDir ? '' : '**/{doc,docs,documentation}/**/*.{md,mdx,rst}' %>"
    - <%= readme %>
  run:
    - <%= checks.join('\n') %>
  examples:
    allow:
      - git diff HEAD
      - <%= checks.join('\n') %>
      - Write <%= docsDir.replace(/[\\/]+$/, '') || 'docs' %>/guide.md
      - <%= readme && 'Edit ' + readme %>
    deny:
      - Write .claude/settings.json
      - "<%= docsDir ? '' : 'Write CLAUDE.md' %>"
      - Write <%= docsDir.replace(/[\\/]+$/, '') || 'docs' %>/../package.json
template: prompts/docs-writer.md.ejs
examples:
  - { docsDir: docs, readme: README.md, checks: [npm run lint:md] }
