# cspell:disable
# Written by create-subagent (MIT licence), and replaced on update.
# Does the work of hook.sh, which explains each step, where Claude Code runs hooks in PowerShell.
param([string]$source)
$ErrorActionPreference = 'Stop'
$text = [IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd()
if ($source -ne 'agent' -and -not $text.Contains('agent_type":"')) { exit 0 }

$hooks = Split-Path $PSScriptRoot
$config = $env:CLAUDE_CONFIG_DIR
if (-not $config) { $config = "$(if ($env:HOME) { $env:HOME } else { $HOME })/.claude" }
$proof = "$env:CLAUDE_CODE_SESSION_ID-$env:CLAUDE_PID.$source"

# As bytes, since Windows PowerShell would turn all but ASCII into "?".
function Write-Text($stream, $content) {
  $bytes = [Text.Encoding]::UTF8.GetBytes($content)
  $stream.Write($bytes, 0, $bytes.Length)
}

function Deny($reason) {
  $reason = 'Refused: ' + ($reason -creplace '^Refused: ')
  Write-Text ([Console]::OpenStandardError()) "$reason`n"
  $denial = @{ hookEventName = 'PreToolUse'; permissionDecision = 'deny'; permissionDecisionReason = $reason }
  Write-Text ([Console]::OpenStandardOutput()) (ConvertTo-Json @{ hookSpecificOutput = $denial } -Compress)
  exit 2
}

function Deny-Broken($reason) {
  Deny "$reason`nStop, and tell the user to run: npx create-subagent check"
}

function Read-Text($file) {
  if (-not [IO.File]::Exists($file)) { return '' }
  $reader = [IO.StreamReader]::new([IO.File]::Open($file, 'Open', 'Read', 'ReadWrite'))
  try { $reader.ReadToEnd() } finally { $reader.Dispose() }
}

# A string field of some JSON, with its escapes left as they are.
function Get-Field($json, $key) {
  [regex]::Match($json, "`"$key`":`"((?:[^`"\\]|\\.)*)`"").Groups[1].Value
}

# The frontmatter of each file in $folder/agents that defines this agent.
function Get-Definitions($folder) {
  if (-not [IO.Directory]::Exists("$folder/agents")) { return }
  $name = [regex]::Escape($agent).Replace('_', '.')
  foreach ($file in [IO.Directory]::GetFiles("$folder/agents", '*.md', 'AllDirectories')) {
    $frontmatter = ((Read-Text $file) -split '(?m)^---')[1]
    if ($frontmatter -cmatch "(?m)^name: *[`"']?$name[`"']?\s*( #.*)?$") { $frontmatter }
  }
}

function Test-NamesGuard {
  $mention = '(?m)subagent-guard/hook\.sh|^(skills:| *- ).*subagent-guard(-user)?[^a-z/-]'
  [bool](@(Get-Definitions "$hooks/..") -match $mention)
}

function Test-PassedStartCheck {
  $opening = (Read-Text "$record.jsonl") -split "`n" | Select-Object -First 8
  "$opening".Contains("Guard: $proof")
}

function Test-Replaced {
  $folder = $env:CLAUDE_PROJECT_DIR
  while ($folder -and [IO.Path]::GetFullPath("$folder/.claude") -ne [IO.Path]::GetFullPath($config)) {
    if (Get-Definitions "$folder/.claude") { return $true }
    if (Test-Path -LiteralPath "$folder/.git") { break }
    $folder = [IO.Path]::GetDirectoryName($folder)
  }
  $false
}

try {
  $agent = $called = Get-Field $text agent_type
  $transcript = [regex]::Unescape((Get-Field $text transcript_path)) -replace '\.jsonl$'
  $record = "$transcript/subagents/agent-$(Get-Field $text agent_id)"
  $type = Get-Field (Read-Text "$record.meta.json") customAgentType
  if ($type -and $source -ne 'agent') { $agent = $type }

  if ($source -in 'plugin', 'json') {
    $plugin = (Read-Text "$hooks/../.claude-plugin/plugin.json" | ConvertFrom-Json).name
    $proof += "-$plugin"
  }
  if ((Get-Field $text tool_name) -eq 'Agent') {
    $isOurs = (Get-Field $text subagent_type).StartsWith("${plugin}:")
    if (-not $isOurs -or -not (Get-Field $text name)) { exit 0 }
    Deny "the agents of $plugin cannot be teammates. Call it again without `"name`"."
  }
  $prefix = ''
  if ($source -eq 'plugin') {
    if (-not $agent.StartsWith("${plugin}:")) { exit 0 }
    $prefix = $agent.Substring(0, $agent.LastIndexOf(':') + 1)
    $agent = $agent.Substring($prefix.Length)
  }
  $text = $text.Replace("`"agent_type`":`"$called`"", "`"agent_type`":`"$agent`"")
  $agent = $agent -replace '\\.|[/*?<>|]', '_'

  $program, $script = -split (Read-Text "$hooks/$agent.hook")
  $argument = $agent
  if ([IO.File]::Exists("$hooks/$agent.policy.json")) {
    $program, $script, $argument = 'node', 'subagent-guard/guard.cjs', "$prefix$agent"
  }

  if ((Get-Field $text hook_event_name) -eq 'SubagentStart') {
    if ($program -or (Test-NamesGuard)) {
      $state = [IO.Directory]::CreateDirectory("$config/subagent-guard")
      $old = $state.GetFiles() | Where-Object LastWriteTime -lt (Get-Date).AddDays(-1)
      $old | Remove-Item -ErrorAction Ignore
      try { [IO.File]::WriteAllText("$state/$proof", "`n") } catch { <# Another start is writing it. #> }
    }
    exit 0
  }

  if ($source -ne 'agent') {
    if (-not ($program -or (Test-NamesGuard) -or (Test-PassedStartCheck))) { exit 0 }
    if ($source -eq 'user' -and (Test-Replaced)) { exit 0 }
  }

  if (-not $program) { Deny-Broken "the agent `"$agent`" names the guard, but $hooks/$agent.policy.json is missing." }
  if (-not (Read-Text "$hooks/$script")) { Deny-Broken "$hooks/$script is missing or empty." }
  $found = Get-Command $program -CommandType Application -ErrorAction Ignore | Select-Object -First 1
  if (-not $found) { Deny-Broken "the guard needs $program, which is not on the PATH." }

  $start = [Diagnostics.ProcessStartInfo]::new($found.Source, "`"$hooks/$script`" `"$argument`"")
  $start.UseShellExecute = $false
  $start.RedirectStandardInput = $start.RedirectStandardOutput = $start.RedirectStandardError = $true
  $start.StandardOutputEncoding = $start.StandardErrorEncoding = [Text.Encoding]::UTF8
  $judge = [Diagnostics.Process]::Start($start)
  $output = $judge.StandardOutput.ReadToEndAsync()
  $reason = $judge.StandardError.ReadToEndAsync()
  try {
    Write-Text $judge.StandardInput.BaseStream $text
    $judge.StandardInput.Close()
  } catch { <# A script may decide without reading. #> }
  $judge.WaitForExit()
  if ($judge.ExitCode -eq 0) {
    Write-Text ([Console]::OpenStandardOutput()) $output.Result
    exit 0
  }
  if ($reason.Result.Trim()) { Deny $reason.Result.Trim() }
  Deny "$hooks/$script stopped this call, and gave no reason."
} catch {
  Deny-Broken "the hook failed: $_"
}
