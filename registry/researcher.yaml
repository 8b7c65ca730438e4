summary: Explains how the code works, with evidence
group: Learn
core: 3
suits: always
role:
  - researcher
  - code research
  - codebase research
  - codebase analyst
  - codebase analyzer
  - code explorer
  - codebase explorer
questions:
  - name: web
    type: confirm
    message: May it also search and read the web?
    default: false
frontmatter:
  description: Explains how this codebase works, with evidence. Use when a question about its behaviour or design means reading several files and following the calls. Not for finding where something is defined or used, which Explore does, nor for git history or planning a change.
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
