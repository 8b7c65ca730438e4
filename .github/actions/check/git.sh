# What the steps of this action need from git. They load this file with `source`.

# Sets a git option for this step only, after any that the job has set in the same way.
set_git_option() {
  local count=${GIT_CONFIG_COUNT:-0}
  export "GIT_CONFIG_KEY_$count=$1" "GIT_CONFIG_VALUE_$count=$2" "GIT_CONFIG_COUNT=$((count + 1))"
}

# Prints the folder that holds .git, or the working folder if there is none.
find_checkout() {
  local folder
  folder=$(pwd -P)
  while [ -n "$folder" ] && [ ! -e "$folder/.git" ]; do folder=${folder%/*}; done
  echo "${folder:-$PWD}"
}

# Prints the commit that BASE names, and fetches it if the checkout lacks it.
find_base() (
  if ! git rev-parse --git-dir >/dev/null; then
    echo '::error::git cannot read the checkout, so powers cannot be compared. In a container, install git before actions/checkout runs.' >&2
    exit 1
  fi
  for name in "$BASE" "origin/$BASE"; do
    if git rev-parse --quiet --verify --end-of-options "$name^{commit}" >/dev/null; then
      echo "$name"
      exit
    fi
  done
  if [ -n "$TOKEN" ]; then
    # The empty value turns off other helpers, which might store the token.
    helper="credential.${GITHUB_SERVER_URL:-https://github.com}.helper"
    set_git_option "$helper" ''
    set_git_option "$helper" '!printf "username=x-access-token\npassword=%s\n" "$TOKEN" #'
  fi
  if ! GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags --depth=1 -- origin "${BASE#origin/}"; then
    echo '::error::The commit to compare powers with could not be fetched; git says why in the log. Check the input "base", and that "token" may read this repository, or give actions/checkout "fetch-depth: 0".' >&2
    exit 1
  fi
  git rev-parse FETCH_HEAD
)

# In a container another user owns the checkout, and git refuses such a folder unless it is named.
set_git_option safe.directory "$(find_checkout)"
