# yaml-language-server: $schema=../registry.schema.json
# The file name is the template's id and the agent's default name.
# To start from a built-in template instead, write `extends: builtin:reviewer` and only what differs.
summary: Checks database migrations before they merge
questions:
  - name: folder
    type: text
    message: Where do migrations live?
    default: db/migrations
frontmatter:
  description: Finds unsafe steps in database migrations. Use after a file under <%= folder %> is added or changed.
  tools: [Read, Grep, Glob, Bash]
  model: inherit
hook:
  kind: read-only
  # `registry check` asks the guard about these calls. It never runs them.
  examples:
    allow:
      - git diff HEAD -- <%= folder %>
    deny:
      - rm -r <%= folder %>
template: migration-checker.md.ejs
# More sets of answers for `registry check` to render.
examples:
  - folder: prisma/migrations
