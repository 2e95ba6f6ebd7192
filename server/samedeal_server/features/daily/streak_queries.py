"""Counts the dailies that a player has won in a row."""

from datetime import date, timedelta
from typing import Final

from sqlalchemy import Connection, bindparam, select

from samedeal_server.db.tables.races import challenges, races, results

_WON: Final = (
    select((results.c.state == "won") & results.c.held_code.is_(None))
    .where(results.c.player_id == bindparam("player"), results.c.challenge_id == challenges.c.id)
    .scalar_subquery()
)
"""Is null for a day on which the player has no result."""
_DAYS: Final = (
    select(challenges.c.day, _WON)
    .where(challenges.c.game == bindparam("game"))
    .where(challenges.c.day.between(bindparam("first"), bindparam("last")))
)
_IS_RUNNING: Final = (
    select(races.c.id)
    .join(challenges)
    .where(challenges.c.game == bindparam("game"), challenges.c.day == bindparam("day"))
    .where(races.c.host_id == bindparam("player"), races.c.status == "started")
)
_DAYS_AT_ONCE: Final = 30


def streak(connection: Connection, player: str, game: str, today: date) -> int:
    """Counts the wins in a row up to `today`, skipping a day whose attempt can still be won."""
    length, day, span = 0, today, _DAYS_AT_ONCE
    while True:
        # Most streaks are short, so the past is read in growing steps.
        first = day - timedelta(days=span)
        asked = {"player": player, "game": game, "first": first, "last": day}
        won = dict(connection.execute(_DAYS, asked).all())
        while day >= first:
            if won.get(day):
                length += 1
            elif won.get(day) is not None or not (
                day == today or connection.scalar(_IS_RUNNING, asked | {"day": day})
            ):
                return length
            day -= timedelta(days=1)
        span *= 4
