name: Check Claude Code subagents
description: Checks a repo's subagents, annotates what is wrong, and shows which powers a pull request changes.

inputs:
  strict:
    description: Fail on warnings, on more power than at the base, and on agents that are behind their template.
    default: "false"
  trust:
    description: Accept more power than at the base. It is still annotated.
    default: "false"
  config:
    description: Team rules to use in place of the repo's, as a source or a file.
    default: ""
  base:
    description: The commit or branch to compare powers with. Empty for none.
    default: ${{ github.event.pull_request.base.sha }}
  directory:
    description: Where the project lies in the workspace.
    default: .
  token:
    description: The token that fetches the base commit, if the checkout lacks it.
    default: ${{ github.token }}
  package:
    description: A tarball or URL for npm to install. By default the action builds its own source.
    default: ""

runs:
  using: composite
  steps:
    - name: Install create-subagent
      id: install
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PACKAGE: ${{ inputs.package }}
      run: bash "$GITHUB_ACTION_PATH/../setup/install.sh"

    - name: Check the agents
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        STRICT: ${{ inputs.strict }}
        TRUST: ${{ inputs.trust }}
        CONFIG: ${{ inputs.config }}
        BASE: ${{ inputs.base }}
        TOKEN: ${{ inputs.token }}
      run: |
        source "$GITHUB_ACTION_PATH/git.sh"
        check=("$RUNNER_TEMP/create-subagent/node_modules/.bin/create-subagent" check)
        case "$STRICT" in
          true) check+=(--strict) ;;
          false) ;;
          *) echo '::error::The input "strict" takes true or false.'; exit 2 ;;
        esac
        [ -z "$CONFIG" ] || check+=("--config=$CONFIG")
        if [ -n "$BASE" ]; then
          BASE=$(find_base)
          check+=("--base=$BASE")
          [ "$TRUST" != true ] || check+=(--trust)
        fi
        unset TOKEN
        # The second run gives the same exit code, after its annotations.
        "${check[@]}" --format markdown >> "$GITHUB_STEP_SUMMARY" || true
        "${check[@]}" --format github

    - name: Compare them with what was generated
      if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        STRICT: ${{ inputs.strict }}
      run: |
        source "$GITHUB_ACTION_PATH/git.sh"
        status=("$RUNNER_TEMP/create-subagent/node_modules/.bin/create-subagent" status --json)
        [ "$STRICT" != true ] || status+=(--strict)
        # Annotations need paths from the repo root.
        cd "$(find_checkout)"
        "${status[@]}" | node "$GITHUB_ACTION_PATH/annotate-status.cjs"
