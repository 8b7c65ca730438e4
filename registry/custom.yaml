summary: Your own, from scratch or from a template
group: Yours
questions:
  - name: job
    type: text
    message: What does it do? (as in "Checks SQL migrations for locks")
    replacedBy: description
  - name: trigger
    type: text
    message: When should Claude hand over? (as in "after a migration changes")
    replacedBy: description
  - name: access
    type: select
    message: Which tools does it need?
    default: read
    replacedBy: tools
    choices:
      - { value: read, label: "Read and search files" }
      - { value: web, label: "Read files and the web" }
      - { value: shell, label: "Read files and run commands" }
      - { value: edit, label: "Read and edit files" }
      - { value: work, label: "Edit files and run any command, short of committing or pushing" }
      - { value: edit-shell, label: "Edit files, and run only the commands that I name" }
  - name: steps
    type: lines
    message: Which steps should it follow? (empty for steps that fit its tools)
    replacedBy: prompt
  - name: report
    type: lines
    message: What should its report hold? (empty for a form that fits its tools)
    replacedBy: prompt
frontmatter:
  description: >-
    <%= job.replace(/[^.!?。]$/, '$&.') %>
    <%= /^use\b/i.test(trigger) ? '' : /^(when|whenever|after|before|if|for|to|on|once|while|during|proactively)\b/i.test(trigger) ? 'Use ' : 'Use when ' %><%=
    trigger.replace(/^(When|Whenever|After|Before|If|For|To|On|Once|While|During)\b/, (word) => word.toLowerCase()).replace(/[^.!?。]$/, '$&.') %>
  tools:
    - Read
    - Grep
    - Glob
    - "<%= access === 'web' ? 'WebSearch, WebFetch' : '' %>"
    - "<%= /edit|work/.test(access) ? 'Write, Edit' : '' %>"
    - "<%= /shell|work/.test(access) ? 'Bash' : '' %>"
  model: inherit
hook:
  kind: auto
  preset: "<%= access === 'work' ? 'work' : '' %>"
  examples:
    allow: ["<%= tools.includes('Bash') ? 'git status' : '' %>"]
    deny: ["<%= tools.includes('Bash') ? 'git reset --hard' : '' %>"]
template: prompts/custom.md.ejs
examples:
  - { job: Checks SQL migrations for locks, trigger: after a migration changes, access: shell }
  - { job: Renames symbols, trigger: a rename touches many files, access: edit-shell }
  - { job: Upgrades a dependency, trigger: a dependency is outdated, access: work }
  - job: Checks translations
    trigger: a message changes
    steps: [List the keys of locales/en.json., Compare each other locale with it.]
    report: [The missing keys of each locale]
