"""Alembic scripts. The wheel carries this folder as `samedeal_server.migrations`."""
