"""The subcommands of `samedeal-server`, one module to a topic."""
