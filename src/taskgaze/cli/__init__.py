"""The `taskgaze` command, one file a subcommand; each imports its work only when it runs."""
