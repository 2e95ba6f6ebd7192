"""The HTTP API, one module to a topic."""
