"""The schema. `migrations/` builds it, and a test checks that the two agree."""

# Importing a module adds its tables to the metadata.
from samedeal_server.db.tables import (  # noqa: F401
    clubs,
    nodes,
    overlays,
    players,
    queue,
    races,
    rankings,
    reviews,
    social,
    tournaments,
)
from samedeal_server.db.tables.base import metadata

__all__ = ["metadata"]
