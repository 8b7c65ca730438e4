summary: Suggests simpler, clearer code and never edits
frontmatter:
  description: Suggests how to make working code simpler, clearer or faster, without editing it. Use when asked how named files could be improved, or before a refactoring.
  tools: [Read, Grep, Glob]
  model: sonnet
hook:
  kind: auto
template: prompts/code-improver.md.ejs
