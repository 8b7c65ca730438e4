summary: The built-in Explore on a cheaper model
group: Learn
frontmatter:
  # It has to match the built-in agent's name exactly to replace it.
  name: Explore
  description: Finds files, definitions and usages fast. Use when you need to know where something is in the codebase, and say how far to look (quick, medium or thorough). It does not explain, review or change what it finds.
  tools: [Read, Grep, Glob]
  model: haiku
hook:
  kind: auto
template: prompts/explore-haiku.md.ejs
