"""Routes for the daily challenge."""

import datetime as dt  # From Python 3.14, a field named `date` would hide a type of that name.
from collections.abc import Collection

from msgspec import Struct

from samedeal_engine.rules import GAMES, Rules
from samedeal_input import clean_id
from samedeal_server.common.errors import ApiError
from samedeal_server.features.daily.page_queries import (
    ArchivedDay,
    DailyPage,
    PagesWanted,
    archived_days,
    daily_pages,
)
from samedeal_server.features.daily.recap_routes import DayQuery
from samedeal_server.features.daily.rules import featured_game
from samedeal_server.features.daily.service import Dailies
from samedeal_server.features.evidence.service import Evidence
from samedeal_server.features.races.routes import answer_with, charge_for_race
from samedeal_server.race.bot_accounts import refuse_bot_account
from samedeal_server.race.messages import RaceView
from samedeal_server.race.seat import Player
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.settings import Settings
from samedeal_server.web.endpoints import Call, Routes
from samedeal_server.web.paging import Limit

routes = Routes("daily")


class Today(Struct):
    date: dt.date
    next_at: dt.datetime
    games: list[DailyPage]
    featured: str
    """Names the game that leads the home page today."""


class ArchiveQuery(Struct):
    before: dt.date | None = None
    limit: Limit = 20
    seed: str | None = None
    """Lists only the day that had this deal."""


class Archive(Struct):
    days: list[ArchivedDay]


@routes.get("/api/daily")
async def show_dailies(
    call: Call, viewer: Player | None, router: RoomRouter, settings: Settings
) -> Today:
    """Returns today's daily in every game, with the caller's attempts and streaks."""
    pages = await _pages(call, router, settings, GAMES, viewer)
    return Today(pages[0].date, pages[0].next_at, pages, featured_game(pages[0].date))


@routes.get("/api/daily/{game}")
async def show_daily(
    call: Call,
    viewer: Player | None,
    rules: Rules,
    query: DayQuery,
    router: RoomRouter,
    settings: Settings,
) -> DailyPage:
    """Returns one day's daily, today's by default, with the caller's attempt and streak."""
    return (await _pages(call, router, settings, [rules.id], viewer, query.day))[0]


@routes.post("/api/daily/{game}", 201, 200)
async def enter_daily(
    call: Call,
    player: Player,
    rules: Rules,
    dailies: Dailies,
    evidence: Evidence,
    router: RoomRouter,
) -> RaceView:
    """Returns the caller's one ranked attempt today, the same each time. It starts on `ready`."""
    refuse_bot_account(player, "today's daily")
    charge_for_race(call, player)
    code, is_new = await dailies.attempt(rules.id, player)
    await evidence.mark_entry(call, code)
    return await answer_with(call, router, code, is_new)


@routes.get("/api/daily/{game}/archive")
async def show_archive(call: Call, rules: Rules, query: ArchiveQuery) -> Archive:
    """Lists the days whose deals are open, newest first."""
    seed = query.seed and clean_id(query.seed)
    days = await call.database.read(archived_days, rules.id, query.before, query.limit, seed)
    return Archive(days)


async def _pages(
    call: Call,
    router: RoomRouter,
    settings: Settings,
    games: Collection[str],
    viewer: Player | None,
    day: dt.date | None = None,
) -> list[DailyPage]:
    read, wanted = (
        call.database.quick_read,
        PagesWanted(games, viewer, call.now(), settings.site_name),
    )
    if day:
        [pages] = await read(daily_pages, [wanted], day)
    else:
        pages = await read.merged(daily_pages, wanted)
    for page in pages:
        if page.attempt is None or page.attempt.status == "finished":
            continue
        try:
            race = await router.view(page.attempt.code)
        except ApiError as error:
            if error.code == "not_found":  # The lobby has just expired.
                page.attempt = None
            continue
        # The race finished after the query, or as its room was loaded.
        if race.status == "finished":
            return await _pages(call, router, settings, games, viewer, day)
        page.attempt.status = race.status
        page.attempt.standing = race.standings[0] if race.standings else None
    return pages
