"""Reads how one day's dailies went, with the viewer's game beside the best of the others."""

import datetime as dt  # From Python 3.14, a field named `date` would hide a type of that name.
from typing import Any, Final

from msgspec import Struct
from sqlalchemy import BigInteger, Connection, Date, Row, bindparam, exists, select

from samedeal_engine.deals import Deal
from samedeal_engine.rules import GAMES
from samedeal_server.db.reads import PreparedRead, opaque
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.races import challenges, deals, results
from samedeal_server.features.daily.distribution_queries import (
    TALLIES,
    DayFigures,
    day_figures,
    two_at,
)
from samedeal_server.features.daily.rules import featured_game
from samedeal_server.features.leaderboards.queries import (
    DAY_RANKING,
    DayEntry,
    current_overall_day,
    day_entry,
    day_parameters,
    on_day_board,
)
from samedeal_server.features.leaderboards.ranking import Placed

_TOP: Final = PreparedRead(two_at(DAY_RANKING.details, opaque("challenge", BigInteger), 0))
_DAILIES: Final = (
    select(challenges, deals.c.seed, *TALLIES)
    .join_from(challenges, deals)
    .where(challenges.c.game.in_(GAMES), challenges.c.day == opaque("day", Date))
)
_IS_PLACED: Final = exists().where(
    results.c.player_id == bindparam("player"), on_day_board(challenges.c.id)
)
_ALL: Final = PreparedRead(_DAILIES)
_PLACED_IN: Final = PreparedRead(_DAILIES.where(_IS_PLACED))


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
    found = (_PLACED_IN if mine else _ALL).run(connection, {"day": day, "player": viewer})
    dailies = sorted(found, key=lambda row: list(GAMES).index(row.game))
    games = [
        _game_recap(connection, daily, figures, viewer)
        for daily, figures in zip(dailies, day_figures(connection, dailies), strict=True)
    ]
    return Recap(day, featured_game(day), games)


def _game_recap(
    connection: Connection, daily: Row[Any], figures: DayFigures, viewer: str | None
) -> GameRecap:
    asked = day_parameters(daily) | {"player": viewer}
    own = DAY_RANKING.select_own.run(connection, asked).first() if viewer else None
    top = _TOP.run(connection, asked).all()
    you, rival = day_entry(Placed(own.ahead + 1, own)) if own else None, None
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
