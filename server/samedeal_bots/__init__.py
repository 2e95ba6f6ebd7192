"""Runs a bot over a range of deals, with no server."""
