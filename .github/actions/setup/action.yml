name: Set up create-subagent
description: Builds create-subagent at the ref that you pinned, and puts it on the PATH of the later steps.

runs:
  using: composite
  steps:
    - name: Install create-subagent
      shell: bash
      env:
        PACKAGE: ""
      run: |
        bash "$GITHUB_ACTION_PATH/install.sh"
        echo "$RUNNER_TEMP/create-subagent/node_modules/.bin" >> "$GITHUB_PATH"
