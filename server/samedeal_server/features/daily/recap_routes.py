"""Routes that look back on dailies: a day's times, its recap, and the calendar."""

import datetime as dt  # From Python 3.14, a field named `date` would hide a type of that name.

from msgspec import Struct, field

from samedeal_engine.rules import Rules
from samedeal_server.common.errors import ApiError
from samedeal_server.features.daily.calendar_queries import Calendar, calendar
from samedeal_server.features.daily.distribution_queries import Distribution, distribution
from samedeal_server.features.daily.recap_queries import Recap, recap
from samedeal_server.race.seat import Player
from samedeal_server.web.endpoints import Call, Routes

routes = Routes("daily")


class DayQuery(Struct):
    day: dt.date | None = field(default=None, name="date")


class RecapQuery(DayQuery):
    mine: bool = False
    """Lists only the games in which the caller has a place."""


@routes.get("/api/daily/calendar")
async def show_calendar(call: Call, viewer: Player | None, query: DayQuery) -> Calendar:
    """Returns the month that contains a day, with the caller's dailies and streaks."""
    return await call.database.read(calendar, query.day, viewer.id if viewer else None, call.now())


@routes.get("/api/daily/recap")
async def show_recap(call: Call, viewer: Player | None, query: RecapQuery) -> Recap:
    """Returns how each daily of a day went, yesterday's by default, with the caller's places."""
    if query.mine and viewer is None:
        raise ApiError("unauthorized", "`mine` needs a token from POST /api/players")
    viewer_id = viewer.id if viewer else None
    return await call.database.read(recap, query.day, viewer_id, call.now(), mine=query.mine)


@routes.get("/api/daily/{game}/distribution")
async def show_distribution(
    call: Call, viewer: Player | None, rules: Rules, query: DayQuery
) -> Distribution:
    """Returns a histogram of a day's times, today's by default, and where the caller's lies."""
    viewer_id = viewer.id if viewer else None
    return await call.database.read(distribution, rules.id, query.day, viewer_id, call.now())
