"""Decides what a moderator may not judge. The operator may judge everything."""

from collections.abc import Collection
from typing import Final

from sqlalchemy import Connection, select

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races, seats
from samedeal_server.features.audit.queries import Subject
from samedeal_server.features.reports.subject_queries import race_code

_ASK: Final = "another moderator or the operator can"


class Conflicts:
    """Holds how one moderator is concerned in some subjects."""

    def __init__(
        self, connection: Connection, moderator_id: str | None, subjects: Collection[Subject]
    ) -> None:
        self._moderator_id = moderator_id
        codes = [race_code(each.id) for each in subjects if each.kind == "result"]
        played = select(races.c.code).join(seats).where(seats.c.player_id == moderator_id)
        self._played = set(connection.scalars(played.where(races.c.code.in_(codes))))
        concerned = select(players.c.id).where(players.c.id.in_([s.player_id for s in subjects]))
        moderators = concerned.where(players.c.moderator_since.is_not(None))
        self._moderators = set(connection.scalars(moderators))

    def why_not(self, action: str, subject: Subject) -> str | None:
        """Returns why the moderator may neither take nor undo the action, if there is a reason."""
        if self._moderator_id is None:
            return None
        if subject.player_id == self._moderator_id:
            whom = "yourself" if subject.kind == "player" else f"your own {subject.kind}"
            return f"you cannot judge {whom}; {_ASK}"
        if subject.kind == "result" and race_code(subject.id) in self._played:
            return f"you played in this race, so you cannot judge its results; {_ASK}"
        is_on_player = subject.kind in ("player", "result") and action in ("rename", "ban", "unban")
        if is_on_player and subject.player_id in self._moderators:
            return "only the operator can rename, ban or unban a moderator"
        return None


def refuse_conflict(
    connection: Connection, moderator_id: str | None, action: str, subject: Subject
) -> None:
    if why := Conflicts(connection, moderator_id, [subject]).why_not(action, subject):
        raise ApiError("conflict_of_interest", why)
