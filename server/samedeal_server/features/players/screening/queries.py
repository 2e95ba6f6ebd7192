"""Judges a new name. The moderators' changes are read each time, so they hold on every node."""

from datetime import datetime
from typing import Final

from sqlalchemy import Connection, bindparam, select, union

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.names import blocklist, taken_names
from samedeal_server.db.tables.players import players
from samedeal_server.features.players.lookalikes import name_keys
from samedeal_server.features.players.screening.built_in import built_in
from samedeal_server.features.players.screening.staff import posing_part
from samedeal_server.features.players.screening.words import spans, undisguised, whole
from samedeal_server.web.tokens import is_moderator

_CHANGES: Final = select(blocklist).where(
    blocklist.c.shape.in_(bindparam("shapes", expanding=True))
)
_TAKEN_AT: Final = union(
    *(
        select(when).where(
            table.c.name_key.in_([bindparam("name_key"), bindparam("plain_key")])
            | (table.c.look_key == bindparam("look_key"))
        )
        for table, when in ((taken_names, taken_names.c.taken_at), (players, players.c.banned_at))
    )
)


def refusal(
    connection: Connection, name: str, site_name: str, by: str | None = None, is_player: bool = True
) -> ApiError | None:
    """Says why this name may not be chosen. Raising it would fail a whole batch of queries.

    `by` is the id of the player who chooses it, and is None for a newcomer.
    """
    words, entire = spans(name), whole(name)
    shapes = sorted(entire.shapes.union(*(word.shapes for word in words)))
    changes = connection.execute(_CHANGES, {"shapes": shapes}).all()
    allowed_at = {row.spelling: row.changed_at for row in changes if row.allowed}
    added = [row for row in changes if not row.allowed]

    freed_at, taken_at = allowed_at.get(entire.spelling), _taken_at(connection, name)
    if taken_at and not (freed_at and freed_at >= taken_at):
        return ApiError("name_taken", f"a moderator took the name {name!r} away; choose another")
    if freed_at:
        return None

    allowed = built_in().allowed.difference(row.spelling for row in added).union(allowed_at)
    excused = [word for word in words if word.spelling in allowed]
    words = [word for word in words if not any(each.holds(word) for each in excused)]
    added_shapes = {row.shape for row in added}
    for word in words:
        if word.shapes & built_in().blocked or word.shapes & added_shapes:
            return ApiError(
                "bad_name", f"{word.text!r} is on this site's blocklist; choose another name"
            )
    part = posing_part(name, words, site_name, is_player=is_player)
    if part and not (by and is_moderator(connection, by)):
        message = f"{part!r} could pass for this site or its staff; choose another name"
        return ApiError("bad_name", message)
    return None


def _taken_at(connection: Connection, name: str) -> datetime | None:
    """Returns when a name like this was last taken away, by a rename or by a ban that stands."""
    keys = name_keys(name)._asdict() | {"plain_key": name_keys(undisguised(name)).name_key}
    return max(filter(None, connection.scalars(_TAKEN_AT, keys)), default=None)
