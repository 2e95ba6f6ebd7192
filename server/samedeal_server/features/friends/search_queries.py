"""Finds players by the start of a name, or by a link to their page."""

from typing import Final

from sqlalchemy import Column, ColumnElement, Connection, func, or_, select, union

from samedeal_input import clean_id, find_link, tidy_name
from samedeal_server.db.tables.players import players
from samedeal_server.features.friends.queries import Person, people
from samedeal_server.features.players.lookalikes import name_keys
from samedeal_server.features.players.name_queries import IS_ACTIVE, IS_CLAIMED
from samedeal_server.features.presence.queries import IS_ONLINE

MAX_FOUND: Final = 20
_MAX_CANDIDATES: Final = 1000
"""Only this many matches of each sort are ranked, so a common name costs little."""
_LAST_CHARACTER: Final = "\U0010ffff"


def search(connection: Connection, viewer_id: str | None, typed: str) -> list[Person]:
    """Returns whole names before longer ones, and among each, claimed and online players first."""
    link = find_link(typed)
    is_profile = link and link.path[0] == "players" and link.path[1:]
    id_ = link.path[1] if link and is_profile else clean_id(typed)
    everyone = people(viewer_id).where(IS_ACTIVE)
    if linked := connection.execute(everyone.where(players.c.id == id_)).first():
        return [Person(*linked)]
    name = tidy_name(" ".join(typed.split()))
    if not name:
        return []
    keys = list(zip((players.c.name_key, players.c.look_key), name_keys(name), strict=True))
    whole = [column == key for column, key in keys]
    begun = [_begins_with(connection, column, key) for column, key in keys]
    sorts = (select(players.c.id).where(each).limit(_MAX_CANDIDATES) for each in whole + begun)
    candidates = union(*(sort.subquery().select() for sort in sorts))
    best = everyone.where(players.c.id.in_(connection.scalars(candidates).all())).order_by(
        or_(*whole).desc(),
        IS_CLAIMED.desc(),
        IS_ONLINE.desc(),
        func.length(players.c.name),
        players.c.created_at.desc(),
    )
    return [Person(*row) for row in connection.execute(best.limit(MAX_FOUND))]


def _begins_with(connection: Connection, column: Column[str], key: str) -> ColumnElement[bool]:
    """Compares bytes, as the index does. PostgreSQL's plain operators would follow the locale."""
    at_least, below = ("~>=~", "~<~") if connection.dialect.name == "postgresql" else (">=", "<")
    return column.bool_op(at_least)(key) & column.bool_op(below)(key + _LAST_CHARACTER)
