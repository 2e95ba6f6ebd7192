"""The schema. `migrations/` builds it, and a test checks that the two agree."""

# Importing a module adds its tables to the metadata.
from samedeal_server.db.tables import (  # noqa: F401
    admission,
    clubs,
    evidence,
    moderation,
    names,
    nodes,
    overlays,
    players,
    queue,
    races,
    rankings,
    reviews,
    social,
    tournaments,
    upkeep,
)
from samedeal_server.db.tables.base import NEVER_COPIED, metadata

UNCOPIED_TABLES = frozenset(
    name for name, table in metadata.tables.items() if NEVER_COPIED in table.info
)

__all__ = ["UNCOPIED_TABLES", "metadata"]
