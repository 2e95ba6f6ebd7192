"""Keeps each player's runs of won dailies, in each game and overall, and reads their streaks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Any, Final, TypeAlias

from sqlalchemy import Connection, Row, bindparam, delete, insert, select

from samedeal_server.db.reads import PreparedRead, one_of
from samedeal_server.db.tables.races import results
from samedeal_server.db.tables.rankings import daily_runs
from samedeal_server.features.daily.rules import Run, joined
from samedeal_server.features.leaderboards.rules import OVERALL
from samedeal_server.features.leaderboards.total_queries import COUNTED_RESULTS, counted_dailies
from samedeal_server.rooms.store.result_hooks import ResultsRevised, ResultsStored

Runs: TypeAlias = defaultdict[str, list[Run]]
"""Holds one player's runs, by game or `OVERALL`."""

_DAY: Final = timedelta(days=1)
_RUN: Final = daily_runs.c["game", "first_day", "last_day"]
_ENDS_SINCE: Final = daily_runs.c.last_day >= bindparam("since")
_RUNS: Final = PreparedRead(
    select(daily_runs.c.player_id, *_RUN).where(
        one_of(daily_runs.c.player_id, "players"), _ENDS_SINCE
    )
)
_TAKE_NEIGHBOURS: Final = (
    delete(daily_runs)
    .where(one_of(daily_runs.c.player_id, "players"), one_of(daily_runs.c.game, "games"))
    .where(_ENDS_SINCE, daily_runs.c.first_day <= bindparam("until"))
    .returning(daily_runs.c.player_id, *_RUN)
)
_INSERT: Final = insert(daily_runs)
_WINS: Final = COUNTED_RESULTS.where(results.c.state == "won")


def count_wins(connection: Connection, stored: ResultsStored) -> None:
    """Joins each won day to the runs beside it.

    The hook of `leaderboards` has locked the players' overall totals, so no other node does this at
    the same time. If that hook was left out, a recount follows.
    """
    wins = [(r.player_id, r.config.game, day) for r, day in counted_dailies(stored) if r.won]
    if not wins:
        return
    players, games, days = zip(*wins, strict=True)
    near = {"since": min(days) - _DAY, "until": max(days) + _DAY}
    asked = {"players": list(players), "games": [OVERALL, *set(games)], **near}
    _store(connection, wins, connection.execute(_TAKE_NEIGHBOURS, asked).all())


def recount_runs(connection: Connection, revised: ResultsRevised) -> None:
    if not revised.in_challenge:
        return
    player = revised.player_id
    wins = [(player, w.game, w.day) for w in connection.execute(_WINS, {"player": player})]
    connection.execute(delete(daily_runs).filter_by(player_id=player))
    _store(connection, wins)


def runs_reaching(connection: Connection, players: Sequence[str], day: date) -> dict[str, Runs]:
    """Returns each player's runs that end on the eve of `day` or later."""
    runs: dict[str, Runs] = {player: defaultdict(list) for player in players}
    asked = {"players": players, "since": max(day, date.min + _DAY) - _DAY}
    for player, name, *run in _RUNS.run(connection, asked).all():
        runs[player][name].append(Run(*run))
    return runs


def _store(
    connection: Connection, wins: Iterable[tuple[str, str, date]], taken: Iterable[Row[Any]] = ()
) -> None:
    """Stores the runs that the wins make, together with those that were taken from the table."""
    runs = defaultdict[tuple[str, str], list[Run]](list)
    for player, game, day in wins:
        for name in (game, OVERALL):
            runs[player, name].append(Run(day, day))
    for run in taken:
        runs[run.player_id, run.game].append(Run(run.first_day, run.last_day))
    if rows := [
        {"player_id": player, "game": name, **run._asdict()}
        for (player, name), own in runs.items()
        for run in joined(own)
    ]:
        connection.execute(_INSERT, rows)
