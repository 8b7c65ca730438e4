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
      # --trust lets this repo's own hook scripts run on their examples.
      - run: npx --yes create-subagent@0.2.0 registry check --trust
