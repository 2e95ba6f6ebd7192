"""Runs the scripts on the connection that `samedeal_server.storage.schema` hands over."""

from alembic import context

from samedeal_server.storage.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
)
context.run_migrations()
