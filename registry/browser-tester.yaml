summary: Uses the running app in a browser, as a user
group: Test
questions:
  - name: appUrl
    type: text
    message: At which address does the app run? (empty if each task says)
    default: ""
frontmatter:
  description: Walks the running web app's flows in a real browser, and reports each failure with its steps, what was expected and what happened. Use when a page or a flow should be tried as a user would try it. It needs the app to be running, and does not edit code, or write or run test files.
  tools:
    - Read
    - Grep
    - Glob
    - mcp__playwright-tester__browser_navigate
    - mcp__playwright-tester__browser_navigate_back
    - mcp__playwright-tester__browser_snapshot
    - mcp__playwright-tester__browser_click
    - mcp__playwright-tester__browser_hover
    - mcp__playwright-tester__browser_type
    - mcp__playwright-tester__browser_select_option
    - mcp__playwright-tester__browser_press_key
    - mcp__playwright-tester__browser_handle_dialog
    - mcp__playwright-tester__browser_wait_for
    - mcp__playwright-tester__browser_tabs
    - mcp__playwright-tester__browser_resize
    - mcp__playwright-tester__browser_take_screenshot
    - mcp__playwright-tester__browser_console_messages
    - mcp__playwright-tester__browser_network_requests
  # An inline server gives all of its tools, whatever `tools` says. These are the rest of this version's.
  disallowedTools:
    - mcp__playwright-tester__browser_run_code_unsafe
    - mcp__playwright-tester__browser_evaluate
    - mcp__playwright-tester__browser_file_upload
    - mcp__playwright-tester__browser_drop
    - mcp__playwright-tester__browser_drag
    - mcp__playwright-tester__browser_network_request
    - mcp__playwright-tester__browser_emulate_media
    - mcp__playwright-tester__browser_fill_form
    - mcp__playwright-tester__browser_find
    - mcp__playwright-tester__browser_close
  model: sonnet
  mcpServers:
    # Not `playwright`: a project's own server of that name would be used in its place.
    - playwright-tester:
        # The server saves files in its working folder, under any name that the model gives. So it
        # starts in a temporary one, and --ignore-roots keeps it there.
        command: node
        args:
          - -e
          - "child_process.spawn(process.argv.slice(1).join(' '), { cwd: fs.mkdtempSync(path.join(os.tmpdir(), 'browser-tester-')), shell: true, stdio: 'inherit' })"
          - npx
          - -y
          - "@playwright/mcp@0.0.88"
          - --headless
          - --isolated
          - --ignore-roots
          - --no-webmcp
hook:
  kind: auto
template: prompts/browser-tester.md.ejs
examples:
  - appUrl: http://localhost:3000
