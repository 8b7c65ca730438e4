name: Check Claude Code subagents
description: Checks a repo's subagents, annotates what is wrong, and shows which powers a pull request changes.

inputs:
  strict:
    description: Fail on warnings, and on agents that are behind their template.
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
  package:
    description: What npm installs to get create-subagent.
    default: create-subagent@0.2.0

runs:
  using: composite
  steps:
    # Outside the checkout, so that its .npmrc and node_modules have no say in what runs.
    - name: Install create-subagent
      id: install
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PACKAGE: ${{ inputs.package }}
      run: npm install --prefix create-subagent --no-audit --no-fund --ignore-scripts -- "$PACKAGE"

    - name: Check the agents
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        STRICT: ${{ inputs.strict }}
        CONFIG: ${{ inputs.config }}
        BASE: ${{ inputs.base }}
      run: |
        check=("$RUNNER_TEMP/create-subagent/node_modules/.bin/create-subagent" check)
        case "$STRICT" in
          true) check+=(--strict) ;;
          false) ;;
          *) echo '::error::The input "strict" takes true or false.'; exit 2 ;;
        esac
        [ -z "$CONFIG" ] || check+=("--config=$CONFIG")
        if [ -n "$BASE" ]; then
          # By default the checkout holds one commit only.
          if ! git rev-parse --quiet --verify --end-of-options "$BASE^{commit}" > /dev/null; then
            git fetch --quiet --no-tags --depth=1 -- origin "$BASE"
            BASE=$(git rev-parse FETCH_HEAD)
          fi
          check+=("--base=$BASE")
        fi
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
        status=("$RUNNER_TEMP/create-subagent/node_modules/.bin/create-subagent" status --json)
        [ "$STRICT" != true ] || status+=(--strict)
        # Annotations need paths from the repo root.
        cd "$(git rev-parse --show-toplevel)"
        "${status[@]}" | node "$GITHUB_ACTION_PATH/annotate-status.cjs"
