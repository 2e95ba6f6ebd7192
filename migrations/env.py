"""Runs the scripts on the connection that `samedeal_server.db.schema` hands over."""

from alembic import context

from samedeal_server.db.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
)
context.run_migrations()
