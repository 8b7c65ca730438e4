summary: Suggests simpler, clearer code and never edits
group: Review
frontmatter:
  description: Suggests how working code could be simpler, clearer or faster. Use when asked for such ideas about named files. It does not carry them out, look for bugs or review a change.
  tools: [Read, Grep, Glob]
  model: sonnet
hook:
  kind: auto
template: prompts/code-improver.md.ejs
