"""Routes for the leaderboards of a day, a week, a month and all time."""

import datetime
from typing import Annotated, Any

from msgspec import Meta, Struct
from sqlalchemy import Select

from samedeal_engine.rules import Rules
from samedeal_input import clean_id
from samedeal_server.common.errors import ApiError
from samedeal_server.features.leaderboards.filters import BoardFilter
from samedeal_server.features.leaderboards.queries import (
    DayBoard,
    PeriodBoard,
    day_board,
    period_board,
)
from samedeal_server.features.leaderboards.ranking import Window
from samedeal_server.features.leaderboards.rules import OVERALL, Period, periods_of
from samedeal_server.race.seat import Player
from samedeal_server.web.endpoints import Call, Routes
from samedeal_server.web.paging import MAX_PAGE_SIZE

routes = Routes("leaderboards")


class PageQuery(Struct):
    limit: Annotated[int, Meta(ge=1)] = 20
    """A limit of more than 100 gives 100 entries."""
    offset: Annotated[int, Meta(ge=0)] = 0
    around: str | None = None
    claimed: bool = False

    @property
    def window(self) -> Window:
        return Window(
            min(self.limit, MAX_PAGE_SIZE), self.offset, self.around and clean_id(self.around)
        )


class BoardQuery(PageQuery):
    date: datetime.date | None = None
    following: bool = False
    """Ranks only the caller and the people whom they follow."""

    def board_filter(self, viewer: Player | None, players: Select[Any] | None) -> BoardFilter:
        if not self.following:
            return BoardFilter(self.claimed, players)
        if viewer is None:
            raise ApiError("unauthorized", "only a player follows people, so sign in first")
        return BoardFilter(self.claimed, players, viewer.id)


@routes.get("/api/daily/{game}/leaderboard")
async def show_day_board(
    call: Call, viewer: Player | None, rules: Rules, query: BoardQuery
) -> DayBoard:
    """Returns one day's ranked results, today's by default."""
    return await read_day_board(call, viewer, rules, query)


@routes.get("/api/leaderboards/overall/{period}")
async def show_overall_board(
    call: Call, viewer: Player | None, period: str, query: BoardQuery
) -> PeriodBoard:
    """Returns the points from all games' dailies of a `day`, a `week`, a `month` or `all` time."""
    return await read_period_board(call, viewer, OVERALL, period, query)


@routes.get("/api/leaderboards/{game}/{period}")
async def show_period_board(
    call: Call, viewer: Player | None, rules: Rules, period: str, query: BoardQuery
) -> PeriodBoard:
    """Returns the points from the dailies of a `week`, a `month` or `all` time."""
    return await read_period_board(call, viewer, rules.id, period, query)


async def read_day_board(
    call: Call,
    viewer: Player | None,
    rules: Rules,
    query: BoardQuery,
    players: Select[Any] | None = None,
) -> DayBoard:
    return await call.database.read(
        day_board,
        rules.id,
        query.date,
        window=query.window,
        viewer=viewer.id if viewer else None,
        now=call.now(),
        board_filter=query.board_filter(viewer, players),
    )


async def read_period_board(
    call: Call,
    viewer: Player | None,
    game: str,
    period: str,
    query: BoardQuery,
    players: Select[Any] | None = None,
) -> PeriodBoard:
    return await call.database.read(
        period_board,
        game,
        _period_named(period, periods_of(game)),
        query.date,
        window=query.window,
        viewer=viewer.id if viewer else None,
        now=call.now(),
        board_filter=query.board_filter(viewer, players),
    )


def _period_named(typed: str, periods: tuple[Period, ...]) -> Period:
    for period in periods:
        if period == typed:
            return period
    raise ApiError("bad_request", f"there is no period {typed[:32]!r}; try {', '.join(periods)}")
