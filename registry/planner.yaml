summary: Plans a change in steps that can be verified
group: Build
questions:
  - name: plansDir
    type: text
    message: Which folder may it write plans in? (empty for none)
    default: ""
frontmatter:
  description: Plans a change as ordered steps with files, risks and ways to verify, keeping the project's rules in CLAUDE.md, which the built-in Plan does not see. Use when asked how to build or restructure something, or before a change that spans many files. It does not write the code.
  tools: [Read, Grep, Glob, Bash, "<%= plansDir && 'Write, Edit' %>"]
  model: inherit
hook:
  kind: read-only
  edit:
    - <%= plansDir && plansDir.replace(/[\\/]+$/, '') + '/**/*.md' %>
  examples:
    allow:
      - git log --oneline --stat -5
      - <%= plansDir && 'Write ' + plansDir.replace(/[\\/]+$/, '') + '/export.md' %>
    deny:
      - git checkout -b plan
      - <%= plansDir && 'Write package.json' %>
template: prompts/planner.md.ejs
examples:
  - plansDir: docs/plans
