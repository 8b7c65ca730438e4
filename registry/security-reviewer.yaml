summary: Follows untrusted input to where it does harm
group: Review
questions:
  - name: scanners
    type: commands
    message: Which audit or scanning commands may it run?
    detect: securityChecks
frontmatter:
  description: Follows untrusted input through a change or an area of the code, and reports each path by which it can do harm. Use when asked about security or vulnerabilities, or before merging a change to login, permissions or the handling of outside input. It does not edit, and does not look for ordinary bugs.
  tools: [Read, Grep, Glob, Bash]
  model: inherit
hook:
  kind: read-only
  run:
    - <%= scanners.join('\n') %>
  examples:
    allow:
      - git diff HEAD
      - <%= scanners.join('\n') %>
    deny:
      - npm audit fix
      - git stash pop
template: prompts/security-reviewer.md.ejs
examples:
  - scanners: [npm audit, gitleaks detect --redact]
