"""Stores what a series keeps between rounds: its roster, those removed, and its score."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from typing import Final

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from samedeal_server.db.tables.players import PLAYER_COLUMNS, players
from samedeal_server.db.tables.races import races, results, rosters, series
from samedeal_server.race.events import MatchForfeited, RosterChanged, RoundFinished
from samedeal_server.race.match import Match
from samedeal_server.race.seat import Player
from samedeal_server.race.series import Series
from samedeal_server.rooms.store.notices import SeriesScored, post_notice

# A ban may be lifted, which must not undo a removal.
_IS_LISTED: Final = players.c.name_key.is_not(None) & (
    players.c.banned_at.is_(None) | rosters.c.removed
)
_ROSTERS: Final = (
    select(rosters, *players.c["name", "bot_account"])
    .join(players)
    .where(rosters.c.series_id.in_(bindparam("ids", expanding=True)), _IS_LISTED)
    .order_by(players.c.name, players.c.id)
)
_MATCH_RESULTS: Final = (
    select(races.c.round, races.c.first_to, results.c.rank_key, *PLAYER_COLUMNS)
    .add_columns(series.c.winner_id, series.c.by_forfeit)
    .select_from(races)
    .join(results, results.c.race_id == races.c.id)
    .join(players, players.c.id == results.c.player_id)
    .join(series, series.c.id == bindparam("series"))
    .where((races.c.id == bindparam("series")) | (races.c.series_id == bindparam("series")))
    .where(races.c.status == "finished")
    .order_by(races.c.round, results.c.seat)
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
                listed[row.player_id] = Player(row.player_id, row.name, row.bot_account)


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


def load_match(connection: Connection, series_id: int) -> Match:
    """Counts the match's wins from its results."""
    match = Match()
    rows = connection.execute(_MATCH_RESULTS, {"series": series_id}).all()
    for _, in_round in groupby(rows, lambda row: row.round):
        rank_keys = [(Player(row.id, row.name, row.bot_account), row.rank_key) for row in in_round]
        match = match.after_race(rank_keys, rows[0].first_to)
    return match.forfeited_to(rows[0].winner_id) if rows and rows[0].by_forfeit else match


def count_round(connection: Connection, finished: RoundFinished, now: datetime) -> None:
    count = connection.execute(_COUNT_ROUND, {"series": finished.series_id}).scalar_one()
    _store_winner(connection, finished.series_id, finished.match, now)
    if finished.has_other_rounds:
        post_notice(connection, SeriesScored(finished.series_id, count, finished.match))


def store_forfeit(connection: Connection, forfeit: MatchForfeited, now: datetime) -> None:
    _store_winner(connection, forfeit.series_id, forfeit.match, now)
    post_notice(connection, SeriesScored(forfeit.series_id, forfeit.finished_rounds, forfeit.match))


def _store_winner(
    connection: Connection, series_id: int, match: Match | None, now: datetime
) -> None:
    if match and match.winner:
        won = {"winner_id": match.winner, "won_at": now, "by_forfeit": match.by_forfeit}
        connection.execute(update(series).filter_by(id=series_id), won)
