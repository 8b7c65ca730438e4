# yaml-language-server: $schema=subagents.config.schema.json
# What `create-subagent check` holds our repos to.

# Agents that must load in every repo.
require: []

# error, warning, note or off.
rules:
  unguarded-shell: error
  unguarded-edit: warning
  bypass-permissions: error

# Files that are not checked, as globs from a repo's root.
ignore: []
