summary: Finds what is next in a long plan file
questions:
  - name: planFile
    type: text
    message: Which file holds the plan?
    detect: planFile
    default: ROADMAP.md
frontmatter:
  description: Reads <%= planFile %> and says what to work on next. Use when asked what is next, or where a planned item stands.
  tools: [Read, Grep, Glob]
  model: haiku
  maxTurns: 15
hook:
  kind: auto
template: prompts/roadmap-scout.md.ejs
