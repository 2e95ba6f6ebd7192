"""Decides what a moderator may not judge. The operator may judge everything."""

from collections.abc import Collection
from functools import cached_property
from typing import Final

from sqlalchemy import Connection, case, exists, select

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.clubs import event_deals
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races, seats
from samedeal_server.db.tables.tournaments import tournament_entries, tournaments
from samedeal_server.features.audit.queries import Subject
from samedeal_server.features.reports.subject_queries import race_code

_ASK: Final = "another moderator or the operator can"


class Conflicts:
    """Holds how one moderator is concerned in some subjects."""

    def __init__(
        self, connection: Connection, moderator_id: str | None, subjects: Collection[Subject]
    ) -> None:
        self._connection, self._moderator_id = connection, moderator_id
        codes = [race_code(each.id) for each in subjects if each.kind == "result"]
        self._contests = _contests(connection, moderator_id, codes) if codes else {}
        concerned = select(players.c.id).where(players.c.id.in_([s.player_id for s in subjects]))
        moderators = concerned.where(players.c.moderator_since.is_not(None))
        self._moderators = set(connection.scalars(moderators))

    @cached_property
    def _rivals(self) -> set[str]:
        return _present_rivals(self._connection, self._moderator_id)

    def why_not(self, action: str, subject: Subject) -> str | None:
        """Returns why the moderator may neither take nor undo the action, if there is a reason."""
        if self._moderator_id is None:
            return None
        if subject.player_id == self._moderator_id:
            whom = "yourself" if subject.kind == "player" else f"your own {subject.kind}"
            return f"you cannot judge {whom}; {_ASK}"
        if subject.kind == "result" and (contest := self._contests.get(race_code(subject.id))):
            return f"you played in this {contest}, so you cannot judge its results; {_ASK}"
        is_on_player = subject.kind in ("player", "result") and action in ("rename", "ban", "unban")
        if is_on_player and subject.player_id in self._moderators:
            return "only the operator can rename, ban or unban a moderator"
        if action in ("ban", "unban") and subject.player_id in self._rivals:
            return f"you cannot ban a rival until your race or tournament is over; {_ASK}"
        return None


def refuse_conflict(
    connection: Connection, moderator_id: str | None, action: str, subject: Subject
) -> None:
    if why := Conflicts(connection, moderator_id, [subject]).why_not(action, subject):
        raise ApiError("conflict_of_interest", why)


def _contests(connection: Connection, player_id: str | None, codes: list[str]) -> dict[str, str]:
    """Maps each code to what the player took part in: the race, or its tournament or event."""
    own_race, own_deal = races.alias(), event_deals.alias()
    seated = exists().where(seats.c.race_id == races.c.id, seats.c.player_id == player_id)
    entered = exists().where(
        tournament_entries.c.tournament_id == races.c.tournament_id,
        tournament_entries.c.player_id == player_id,
        tournament_entries.c.called | tournament_entries.c.departure.is_(None),
    )
    attempted = exists().where(
        event_deals.c.challenge_id == races.c.challenge_id,
        own_deal.c.event_id == event_deals.c.event_id,
        own_race.c.challenge_id == own_deal.c.challenge_id,
        own_race.c.host_id == player_id,
    )
    contest = case((seated, "race"), (entered, "tournament"), (attempted, "event"))
    found = connection.execute(select(races.c.code, contest).where(races.c.code.in_(codes)))
    return {code: name for code, name in found if name}


def _present_rivals(connection: Connection, player_id: str | None) -> set[str]:
    """Returns who is with the player in a race or a tournament that a ban would now decide."""
    own_seat, own_entry = seats.alias(), tournament_entries.alias()
    own_races = select(own_seat.c.race_id).filter_by(player_id=player_id)
    started = own_races.join(races).where(races.c.status == "started")
    in_race = select(seats.c.player_id).where(seats.c.race_id.in_(started))
    running = (
        select(own_entry.c.tournament_id)
        .filter_by(player_id=player_id, departure=None)
        .join(tournaments)
        .where(tournaments.c.status == "running")
    )
    in_tournament = select(tournament_entries.c.player_id).where(
        tournament_entries.c.tournament_id.in_(running), tournament_entries.c.departure.is_(None)
    )
    return set(connection.scalars(in_race.union(in_tournament)))
