summary: Replaces the built-in Explore with a cheaper model
frontmatter:
  # It has to match the built-in agent's name exactly to replace it.
  name: Explore
  description: Finds files, symbols and usages fast, without changing anything. Use when you need to know where something is in the codebase. Say how far to look (quick, medium or thorough).
  tools: [Read, Grep, Glob]
  model: haiku
hook:
  kind: auto
template: prompts/explore-haiku.md.ejs
