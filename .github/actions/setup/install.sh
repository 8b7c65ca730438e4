# Installs create-subagent into $RUNNER_TEMP/create-subagent/node_modules/.bin.
# It works outside the user's checkout, whose .npmrc and node_modules must not decide what runs.
set -euo pipefail

if ! command -v npm >/dev/null; then
  echo '::error::This job has no Node. Add actions/setup-node before this action.'
  exit 1
fi

source=$(cd "$GITHUB_ACTION_PATH/../../.." && pwd)
cd "$RUNNER_TEMP"
rm -rf create-subagent
mkdir create-subagent
cd create-subagent

if [ -n "${PACKAGE:-}" ]; then
  exec npm install --prefix . --no-audit --no-fund --ignore-scripts -- "$PACKAGE"
fi

# The runner has downloaded this repository at the ref that the workflow pinned.
mkdir -p source node_modules/.bin
for part in package.json package-lock.json tsconfig.json docs generators registry templates; do
  cp -R "$source/$part" source
done
(cd source && npm ci --include=dev --no-audit --no-fund --ignore-scripts && npm run --silent build)

# A script, because links need special rights on Windows.
cat >node_modules/.bin/create-subagent <<'SCRIPT'
#!/bin/sh
exec node "$(dirname "$0")/../../source/dist/cli.cjs" "$@"
SCRIPT
chmod +x node_modules/.bin/create-subagent
