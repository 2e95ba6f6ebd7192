"""The benchmark of fair play."""
