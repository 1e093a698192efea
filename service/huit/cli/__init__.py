"""The `huit` command. Each subcommand imports what it needs when it runs, so that `verify` starts quickly."""

NO_VERDICT = 4  # the exit code of a crash. It cannot be Python's 1, which from `huit verify` is a verdict.
