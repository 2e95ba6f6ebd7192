"""Names' keys that keep each script's own marks, and do not depend on Python's Unicode data."""

import json
import re
from collections.abc import Callable
from importlib.resources import files

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

BATCH_SIZE = 5000

players = sa.table("players", *map(sa.column, ("id", "name", "name_key", "look_key")))


def upgrade() -> None:
    connection, keys_of, after = op.get_bind(), _key_maker(), ""
    # A deleted player has no keys, and gets none.
    keyed = sa.select(players).where(players.c.name_key.is_not(None))
    batch = keyed.order_by(players.c.id).limit(BATCH_SIZE)
    while rows := connection.execute(batch.where(players.c.id > after)).all():
        changes = [{"player": row.id, **keys_of(row.name)} for row in rows]
        connection.execute(players.update().where(players.c.id == sa.bindparam("player")), changes)
        after = rows[-1].id


def _key_maker() -> Callable[[str], dict[str, str]]:
    """Returns `name_keys` as it was at this revision."""
    table = json.loads((files("samedeal_server.migrations") / "name_table_1.json").read_bytes())
    ignored = re.compile(f"[{table['ignored']}]")
    marked = re.compile(f"([^{table['marks']}]?)([{table['marks']}]+)")
    columns = {
        column: {ord(each): row[index] for row in table["fragments"] for each in row[2]}
        for index, column in enumerate(("name_key", "look_key"))
    }

    def with_own_marks(found: re.Match[str]) -> str:
        own = {mark for mark in found[2] if found[1] and ord(mark) >> 8 == ord(found[1]) >> 8}
        return found[1] + "".join(sorted(own))

    def keys_of(name: str) -> dict[str, str]:
        seen = marked.sub(with_own_marks, ignored.sub("", name))
        return {column: seen.translate(fragments) or name for column, fragments in columns.items()}

    return keys_of
