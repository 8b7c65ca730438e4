summary: Answers questions about the codebase, with evidence
core: 3
suits: always
questions:
  - name: web
    type: confirm
    message: May it also search and read the web?
    default: false
frontmatter:
  description: Answers a question about this codebase, with evidence. Use when the answer means reading many files and only the conclusion is needed.
  tools:
    - Read
    - Grep
    - Glob
    - "<%= web ? 'WebSearch, WebFetch' : '' %>"
  model: sonnet
hook:
  kind: auto
template: prompts/researcher.md.ejs
examples:
  - web: true
