summary: Reviews uncommitted or branch changes
group: Review
core: 1
suits: always
role:
  - reviewer
  - code review
  - review code
  - review changes
  - pr review
  - pull request review
  - diff review
frontmatter:
  description: Reads a diff, a branch, a pull request or named files, and reports the bugs in them. Use when asked for a review, or before a finished change is committed or merged. It does not run tests, edit, or suggest refactorings.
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
