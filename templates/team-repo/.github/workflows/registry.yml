name: Check templates
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # --trust lets this repo's own hook scripts run on their examples.
      - run: npx --yes create-subagent registry check --trust
