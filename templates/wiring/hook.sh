# shellcheck shell=sh disable=SC2046,SC3013,SC3067 # cspell:disable
# Written by create-subagent (MIT licence), and replaced on update.
# Claude Code runs this when an agent starts, and before its shell commands and edits, with JSON
# on standard input. It hands each call to that agent's guard or script. Exit 2 blocks the call.
#
#   sh hook.sh agent           from an agent's frontmatter: the caller must have a guard
#   sh hook.sh project|user    from that scope's settings: the caller may be any agent
#   sh hook.sh plugin|json     from an export's hooks.json: likewise
eol=lf
[ "$eol" = lf ] || exec sh -c "$(tr -d '\r' <"$0")" "$0" "$@" # This file was saved with CRLF.

source=$1
hooks=${0%/*/*}
config=${CLAUDE_CONFIG_DIR:-$HOME/.claude}
state=$config/subagent-guard
session=$state/$CLAUDE_CODE_SESSION_ID-$CLAUDE_PID
proof=$session.$source
input=$(cat) || IFS= read -r input
header=${input%%\"tool_input\"*}

# Given the reason as JSON too, Claude Code shows the model that alone, without the hook's command.
refuse() {
  reason="Refused: ${1#Refused: }"
  printf '%s\n' "$reason" >&2
  export LC_ALL=C
  text=$(printf '%s\n' "$reason" | sed 's/[[:cntrl:]]/ /g; s/[\\"]/\\&/g; $!s/$/\\n/' | tr -d '\n')
  denial='"hookEventName":"PreToolUse","permissionDecision":"deny"'
  printf '{"hookSpecificOutput":{%s,"permissionDecisionReason":"%s"}}' "$denial" "$text"
  exit 2
}

broken() {
  refuse "$1
Stop, and tell the user to run: npx create-subagent check"
}

# Runs the guard or script. What it prints on standard output counts only if it passes the call.
judge() {
  output=$(printf %s "$input" | "$1" "$hooks/$2" "${3:-$agent}") || return
  printf %s "$output" >&3
}

# field JSON KEY: sets $value to a string field, with its escapes left as they are.
field() {
  value=
  case $1 in *"\"$2\":\""*) value=${1#*"\"$2\":\""} && value=${value%%\"*} ;; esac
  case $value in *\\) value=$(printf %s "$1" | sed -E 's/.*"'"$2"'":"(([^"\\]|\\.)*)".*/\1/') ;; esac
}

# Lists the files in the folder $1/agents that define this agent.
definitions() {
  pattern=$(printf %s "$agent" | sed 's/[][_.^$+(){}]/./g')
  grep -RlE --include='*.md' "^name: *[\"']?${pattern}[\"']?[[:space:]]*( #.*)?\$" "$1/agents" 2>/dev/null
}

# A renamed copy of a guarded agent names the guard, but has no policy.
names_guard() {
  definitions "$hooks/.." | while IFS= read -r file; do
    sed -n '1d; /^---/q; p' "$file"
  done | grep -qE 'subagent-guard/hook\.sh|^(skills:| *- ).*subagent-guard(-user)?([^a-z/-]|$)'
}

# An agent from another folder (--add-dir) can pass the start check on the proof left for one of ours.
passed_start_check() {
  [ -e "$proof" ] || return
  [ -e "$record.meta.json" ] && [ ! -s "$record.jsonl" ] && sleep 0.3 # It is written with a delay.
  head -n 8 "$record.jsonl" 2>/dev/null | grep -qF "Guard: ${proof##*/}"
}

# A project's agent takes the place of the user's agent of the same name.
is_replaced() (
  cd "$CLAUDE_PROJECT_DIR" || exit 1
  until [ .claude -ef "$config" ]; do
    [ -d .claude/agents ] && [ -n "$(definitions .claude)" ] && exit 0
    [ -e .git ] || [ . -ef .. ] || ! cd .. && exit 1
  done
  exit 1
)

# An agent from an earlier release has entries of its own, which say whether its edits are judged.
has_older_wiring() {
  line="guard.cjs $agent||exit 2"
  grep -qsF "$line" "$hooks/../agents/$agent.md" || return
  [ "$source" = user ] || grep -qsF "$line" "$hooks/../settings.json"
}

# The name at the top level of the plugin's manifest. Braces in strings and inner objects go first.
plugin_name() {
  tr -d '\r\n' <"$hooks/../.claude-plugin/plugin.json" | sed -E \
    -e 's/\\.//g; s/"([^"{}]*)[^"]*"/"\1"/g; s/^[^{]*[{]//' -e ':a' -e 's/[{][^{}]*[}]//' -e 'ta' \
    -e 's/.*"name"[[:space:]]*:[[:space:]]*"([^"]*)".*/\1/'
}

field "$header" hook_event_name; event=$value
field "$header" tool_name; tool=$value
field "$header" agent_id; id=$value
field "$header" transcript_path; record=${value%.jsonl}/subagents/agent-$id
field "$header" agent_type; agent=$value; called=$value

# A teammate goes by the name that it was given. Its type is recorded beside the transcript.
if [ "$source" != agent ] && [ -r "$record.meta.json" ]; then
  IFS= read -r meta <"$record.meta.json"
  field "$meta" customAgentType; agent=${value:-$agent}
fi

case $source in plugin | json) plugin=$(plugin_name) && proof=$proof-$plugin ;; esac

# Some versions give a plugin's agent every tool, and no prompt, when it runs as a teammate.
if [ "$tool" = Agent ]; then
  case $input in *"\"subagent_type\":\"$plugin:"*) ;; *) exit 0 ;; esac
  case ${input#"$header"} in *'"name":"'[!\"]*) ;; *) exit 0 ;; esac
  refuse "the agents of $plugin cannot be teammates. Call it again without \"name\"."
fi

# A plugin judges only its own agents, and keeps their files under their bare names.
prefix=
if [ "$source" = plugin ]; then
  case $agent in "$plugin":*) prefix=${agent%:*}: agent=${agent##*:} ;; *) exit 0 ;; esac
fi

# A script may look at agent_type, so it is told the name in the agent's own file.
key='"agent_type":"'
[ "$agent" = "$called" ] || input=${input%%"$key"*}$key$agent${input#*"$key$called"}

# What a file name cannot hold becomes "_".
case $agent in *[\\/*?\<\>\|]*) agent=$(printf %s "$agent" | sed -E 's,\\.|[/*?<>|],_,g') ;; esac

if [ -e "$hooks/$agent.policy.json" ]; then
  set -- node subagent-guard/guard.cjs "$prefix$agent"
elif [ -e "$hooks/$agent.hook" ]; then
  set -- $(LC_ALL=C tr -d '\r\357\273\277' <"$hooks/$agent.hook")
else
  set --
fi

if [ "$event" = SubagentStart ]; then
  # Leave the start check its proof that this Claude Code process runs this script.
  [ $# -gt 0 ] || names_guard || exit 0
  umask 077
  mkdir -p "$state" && [ -O "$state" ] && [ ! -L "$state" ] || exit 0
  find "$state" -type f \( -mtime +0 -o -name "${session##*/}.$id.*" \) -delete 2>/dev/null
  touch "$proof"
  exit 0
fi

if [ "$source" = agent ]; then
  # An agent keeps this hook while it runs, so from now on the settings need not judge this tool too.
  [ -n "$id" ] && [ -O "$state" ] && true 2>/dev/null >"$session.$id.$tool"
else
  [ -O "$session.$id.$tool" ] && exit 0
  [ $# -gt 0 ] || names_guard || passed_start_check || exit 0
  [ "$source" = user ] && is_replaced && exit 0
  case $tool in *Edit | Write) has_older_wiring && exit 0 ;; esac
fi

[ $# -gt 0 ] || broken "the agent \"$agent\" names the guard, but $hooks/$agent.policy.json is missing."
[ -s "$hooks/$2" ] || broken "$hooks/$2 is missing or empty."
command -v "$1" >/dev/null || broken "the guard needs $1, which is not on the PATH."
{ reason=$(judge "$@" 2>&1); } 3>&1 && exit 0
refuse "${reason:-$hooks/$2 stopped this call, and gave no reason.}"
