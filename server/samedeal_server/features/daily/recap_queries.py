"""Reads how one day's dailies went, with the viewer's game beside the best of the others."""

import datetime as dt  # From Python 3.14, a field named `date` would hide a type of that name.
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, Row, exists, select

from samedeal_engine.deals import Deal
from samedeal_engine.rules import GAMES
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.races import challenges, deals, results
from samedeal_server.features.daily.distribution_queries import DayFigures, day_figures
from samedeal_server.features.daily.rules import featured_game
from samedeal_server.features.leaderboards.queries import (
    DayEntry,
    current_overall_day,
    day_entry,
    day_ranking,
)
from samedeal_server.features.leaderboards.ranking import Window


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
    dailies = (
        select(challenges, deals.c.seed)
        .join(deals)
        .where(challenges.c.game.in_(GAMES), challenges.c.day == day)
    )
    if mine:
        own = (results.c.player_id == viewer) & (results.c.challenge_id == challenges.c.id)
        dailies = dailies.where(exists().where(own, results.c.held_code.is_(None)))
    by_game = {row.game: row for row in connection.execute(dailies)}
    games = [_game_recap(connection, by_game[game], viewer) for game in GAMES if game in by_game]
    return Recap(day, featured_game(day), games)


def _game_recap(connection: Connection, daily: Row[Any], viewer: str | None) -> GameRecap:
    figures = day_figures(connection, daily.id)
    top = day_ranking(daily.id).page(connection, Window(limit=2), viewer)
    rivals = (day_entry(placed) for placed in top.entries if placed.row.player_id != viewer)
    return GameRecap(
        figures.players,
        figures.won,
        figures.median_ms,
        game=daily.game,
        deal=Deal(seed=daily.seed) if daily.state == "archived" else None,
        you=top.you and day_entry(top.you),
        rival=next(rivals, None),
    )
