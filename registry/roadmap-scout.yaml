summary: Finds what is next in a long plan file
group: Learn
questions:
  - name: planFile
    type: text
    message: Which file holds the plan?
    detect: planFile
    ifNotFound: No plan file was found or given, so the roadmap scout takes the plan from each task.
    default: ROADMAP.md
frontmatter:
  description: Reads <%= planFile || 'the plan file that the task names' %> and says what to work on next. Use when asked what is next, or where a planned item stands. It does not write plans or do the work.
  tools: [Read, Grep, Glob]
  model: haiku
  maxTurns: 15
hook:
  kind: auto
template: prompts/roadmap-scout.md.ejs
examples:
  - planFile: docs/plan.md
