"""Reads how one day's dailies went, with the viewer's game beside the best of the others."""

import datetime as dt  # From Python 3.14, a field named `date` would hide a type of that name.
from typing import Any, Final

from msgspec import Struct
from sqlalchemy import Connection, Row, bindparam, exists, select

from samedeal_engine.deals import Deal
from samedeal_engine.rules import GAMES
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.races import challenges, deals, results
from samedeal_server.features.daily.distribution_queries import (
    TALLIES,
    TWO_AT_POSITION,
    DayFigures,
    better_and_equal,
    day_figures,
)
from samedeal_server.features.daily.rules import featured_game
from samedeal_server.features.leaderboards.queries import (
    DAY_RANKING,
    DayEntry,
    current_overall_day,
    day_entry,
    on_day_board,
)
from samedeal_server.features.leaderboards.ranking import Placed

# The home page asks for a recap, and building a statement costs more than running these does.
_TOP: Final = DAY_RANKING.details.where(results.c.id.in_(TWO_AT_POSITION.correlate(None))).order_by(
    results.c.rank_key, results.c.id
)
_DAILIES: Final = (
    select(challenges, deals.c.seed, *TALLIES)
    .join_from(challenges, deals)
    .where(challenges.c.game.in_(GAMES), challenges.c.day == bindparam("day"))
)
_PLACED_IN: Final = _DAILIES.where(
    exists().where(results.c.player_id == bindparam("player"), on_day_board(challenges.c.id))
)


class GameRecap(DayFigures, kw_only=True):
    game: str
    deal: Deal | None
    """Is null until the day is archived. Only then are its places final and its replays open."""
    you: DayEntry | None
    rival: DayEntry | None
    """Holds the best result but the caller's: the winner's, or the next if the caller won."""


class Recap(Struct):
    date: dt.date
    featured: str
    games: list[GameRecap]


def recap(
    connection: Connection, day: dt.date | None, viewer: str | None, now: dt.datetime, *, mine: bool
) -> Recap:
    """Reads a day, yesterday by default. `mine` keeps the games in which the viewer has a place."""
    hold_snapshot(connection)
    day = day or current_overall_day(connection, now) - dt.timedelta(days=1)
    dailies = connection.execute(_PLACED_IN if mine else _DAILIES, {"day": day, "player": viewer})
    by_game = {row.game: row for row in dailies}
    games = [_game_recap(connection, by_game[game], viewer) for game in GAMES if game in by_game]
    return Recap(day, featured_game(day), games)


def _game_recap(connection: Connection, daily: Row[Any], viewer: str | None) -> GameRecap:
    figures = day_figures(connection, daily)
    own = connection.execute(
        DAY_RANKING.select_own, {"challenge": daily.id, "player": viewer}
    ).first()
    top = connection.execute(_TOP, {"challenge": daily.id, "position": 0}).all()
    you = rival = None
    if own:
        better, _ = better_and_equal(connection, daily, own.rank_key)
        you = day_entry(Placed(better + 1, own))
    if other := next((row for row in top if row.player_id != viewer), None):
        rival = day_entry(Placed(1 if other.rank_key == top[0].rank_key else 2, other))
    return GameRecap(
        figures.players,
        figures.won,
        figures.median_ms,
        game=daily.game,
        deal=Deal(seed=daily.seed) if daily.state == "archived" else None,
        you=you,
        rival=rival,
    )
