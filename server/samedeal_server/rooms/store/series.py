"""Stores what a series keeps between rounds: its roster, those removed, and a count of rounds."""

from collections.abc import Sequence
from typing import Final

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import rosters, series
from samedeal_server.race.events import RosterChanged, RoundFinished
from samedeal_server.race.seat import Player
from samedeal_server.race.series import Series
from samedeal_server.rooms.store.notices import SeriesScored, post_notice

# A ban may be lifted, which must not undo a removal.
_IS_LISTED: Final = players.c.name_key.is_not(None) & (
    players.c.banned_at.is_(None) | rosters.c.removed
)
_ROSTERS: Final = (
    select(rosters, players.c.name)
    .join(players)
    .where(rosters.c.series_id.in_(bindparam("ids", expanding=True)), _IS_LISTED)
    .order_by(players.c.name, players.c.id)
)
_COUNT_ROUND: Final = (
    update(series)
    .where(series.c.id == bindparam("series"))
    .values(finished_rounds=series.c.finished_rounds + 1)
    .returning(series.c.finished_rounds)
)


def load_rosters(connection: Connection, wanted: list[Series]) -> None:
    """Fills in each series' two lists. No seat is kept for a banned or deleted player."""
    if not wanted:
        return
    for row in connection.execute(_ROSTERS, {"ids": [each.id for each in wanted]}):
        for each in wanted:
            if each.id == row.series_id:
                listed = each.removed if row.removed else each.roster
                listed[row.player_id] = Player(row.player_id, row.name)


def set_roster(connection: Connection, series_id: int, player_ids: Sequence[str]) -> None:
    """Replaces the series' roster. Players who were removed stay removed."""
    connection.execute(delete(rosters).filter_by(series_id=series_id, removed=False))
    removed = set(connection.scalars(select(rosters.c.player_id).filter_by(series_id=series_id)))
    if kept := set(player_ids) - removed:
        rows = [{"series_id": series_id, "player_id": id_, "removed": False} for id_ in kept]
        connection.execute(insert(rosters), rows)


def change_roster(connection: Connection, change: RosterChanged) -> None:
    key = {"series_id": change.series_id, "player_id": change.player}
    connection.execute(delete(rosters).filter_by(**key))
    if change.removed:
        connection.execute(insert(rosters), key | {"removed": True})


def count_round(connection: Connection, finished: RoundFinished) -> None:
    count = connection.execute(_COUNT_ROUND, {"series": finished.series_id}).scalar_one()
    if finished.has_other_rounds:
        post_notice(connection, SeriesScored(finished.series_id, count))
