"""Holds the subcommands of `samedeal`, and the options that they share."""
