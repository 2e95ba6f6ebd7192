"""Keeps each player's runs of won dailies, in each game and overall, and reads their streaks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Final, TypeAlias

from sqlalchemy import Connection, bindparam, delete, insert, select

from samedeal_server.db.reads import PreparedRead, one_of
from samedeal_server.db.tables.races import results
from samedeal_server.db.tables.rankings import daily_runs
from samedeal_server.features.daily.rules import Run, runs_of
from samedeal_server.features.leaderboards.rules import OVERALL
from samedeal_server.features.leaderboards.total_queries import COUNTED_RESULTS, counted_day
from samedeal_server.rooms.store.result_hooks import ResultsRevised, ResultStored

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
    .where(daily_runs.c.player_id == bindparam("player"))
    .where(_ENDS_SINCE, daily_runs.c.first_day <= bindparam("until"))
    .where((daily_runs.c.game == bindparam("won")) | (daily_runs.c.game == OVERALL))
    .returning(*_RUN)
)
_INSERT: Final = insert(daily_runs)
_WINS: Final = COUNTED_RESULTS.where(results.c.state == "won")


def count_win(connection: Connection, result: ResultStored) -> None:
    """Joins a won day to the runs beside it.

    The hook of `leaderboards` has locked the player's overall totals, so no other node does this at
    the same time. If that hook was left out, a recount follows.
    """
    if not result.won or not (day := counted_day(result)):
        return
    player, game = result.player_id, result.config.game
    near = {"player": player, "won": game, "since": day - _DAY, "until": day + _DAY}
    ends = {game: [day], OVERALL: [day]}
    for name, *run in connection.execute(_TAKE_NEIGHBOURS, near):
        ends[name] += run
    _store(connection, player, ((name, Run(min(days), max(days))) for name, days in ends.items()))


def recount_runs(connection: Connection, revised: ResultsRevised) -> None:
    if not revised.in_challenge:
        return
    won = defaultdict(list)
    for win in connection.execute(_WINS, {"player": revised.player_id}):
        won[win.game].append(win.day)
        won[OVERALL].append(win.day)
    connection.execute(delete(daily_runs).filter_by(player_id=revised.player_id))
    runs = ((name, run) for name, days in won.items() for run in runs_of(days))
    _store(connection, revised.player_id, runs)


def runs_reaching(connection: Connection, players: Sequence[str], day: date) -> dict[str, Runs]:
    """Returns each player's runs that end on the eve of `day` or later."""
    runs: dict[str, Runs] = {player: defaultdict(list) for player in players}
    asked = {"players": players, "since": max(day, date.min + _DAY) - _DAY}
    for player, name, *run in _RUNS.run(connection, asked).all():
        runs[player][name].append(Run(*run))
    return runs


def _store(connection: Connection, player: str, runs: Iterable[tuple[str, Run]]) -> None:
    if rows := [{"player_id": player, "game": name, **run._asdict()} for name, run in runs]:
        connection.execute(_INSERT, rows)
