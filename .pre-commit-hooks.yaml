- id: hooktypes-check
  name: hooktypes check
  description: Finds Claude Code hooks that cannot fire or cannot work. Imports the hooks modules.
  entry: hooktypes check --only-hooks
  language: python
  files: (\.py|(^|/)\.claude/settings(\.local)?\.json|(^|/)hooks/hooks\.json|(^|/)\.claude-plugin/(plugin|marketplace)\.json|(^|/)SKILL\.md|(^|/)\.claude/(agents|commands)/.*\.md)$
  exclude: (^|/)(tests?/|test_[^/]*\.py$)
  # A commit that only removes a script has no files to pass.
  always_run: true
  require_serial: true
