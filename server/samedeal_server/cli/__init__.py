"""The command `samedeal-server`, and the processes that `serve` starts."""
