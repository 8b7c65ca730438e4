name: Check templates
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - name: Install the copy of create-subagent that this repo pins
        run: |
          if ! grep -qs '"node_modules/create-subagent"' package-lock.json; then
            echo '::error::create-subagent is not in package-lock.json. README.md says how to add it.'
            exit 1
          fi
          npm ci
      # --trust lets this repo's own hook scripts run on their examples.
      - run: node_modules/.bin/create-subagent registry check --trust
