"""The subcommands. Each imports the core only when it runs, so that --help is instant."""
