summary: Reviews uncommitted or branch changes
core: 1
suits: always
frontmatter:
  description: Reviews code changes for bugs and risks without editing them. Use after writing or changing code, and before a commit or pull request.
  tools: [Read, Grep, Glob, Bash]
  model: inherit
hook:
  kind: read-only
  examples:
    allow:
      - git diff HEAD
      - git log --oneline -5 | head -3
    deny:
      - git stash pop
      - git diff > review.patch
template: prompts/reviewer.md.ejs
