"""Routes for a club's events."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Final, TypeAlias

from aiohttp import hdrs
from msgspec import Meta, Struct

from samedeal_server.common.errors import ApiError
from samedeal_server.features.challenges.service import Challenges
from samedeal_server.features.clubs import event_queries
from samedeal_server.features.clubs.entry_queries import Entrant
from samedeal_server.features.clubs.event_queries import ClubEvent, EventList, EventPlan
from samedeal_server.features.clubs.limits import (
    EVENTS_PER_ADDRESS,
    EVENTS_PER_PLAYER,
    TABLES_PER_PLAYER,
)
from samedeal_server.features.clubs.result_queries import EventResults, event_results
from samedeal_server.features.clubs.routes import MAX_TITLE_LENGTH, charge_for_change
from samedeal_server.features.clubs.service import ClubEvents
from samedeal_server.features.clubs.spreadsheet import results_csv
from samedeal_server.features.evidence.service import Evidence
from samedeal_server.features.players.rules import clean_name
from samedeal_server.features.players.screening.service import screen_title
from samedeal_server.features.races.routes import answer_with, charge_for_race
from samedeal_server.race.bot_accounts import refuse_bot_account
from samedeal_server.race.config import ATTEMPT_SECONDS, MAX_TIME_LIMIT
from samedeal_server.race.messages import RaceView
from samedeal_server.race.seat import Player
from samedeal_server.rooms.inbox import Inbox
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.web.endpoints import Call, Done, Routes, rules_named
from samedeal_server.web.paging import Limit

routes = Routes("club_events")

_MAX_DEALS: Final = 10
_MIN_WINDOW: Final = timedelta(minutes=1)
_MAX_WINDOW: Final = timedelta(days=31)
_MAX_AHEAD: Final = timedelta(days=366)

Instant: TypeAlias = Annotated[datetime, Meta(tz=True)]
Points: TypeAlias = Annotated[int, Meta(ge=0, le=10_000)]


class NewEvent(Struct):
    name: str
    games: Annotated[list[str], Meta(min_length=1, max_length=_MAX_DEALS)]
    closes_at: Instant
    opens_at: Instant | None = None
    time_limit: Annotated[int, Meta(ge=60, le=MAX_TIME_LIMIT)] | None = None
    points: Annotated[list[Points], Meta(max_length=100)] | None = None

    def plan(self, now: datetime) -> EventPlan:
        opens_at = max(self.opens_at or now, now)
        if opens_at - now > _MAX_AHEAD:
            raise ApiError("bad_request", f"an event opens within {_MAX_AHEAD.days} days")
        if not _MIN_WINDOW <= self.closes_at - opens_at <= _MAX_WINDOW:
            raise ApiError(
                "bad_request",
                f"an event closes from 1 minute to {_MAX_WINDOW.days} days after it opens, "
                "and not in the past",
            )
        return EventPlan(
            name=clean_name(self.name, MAX_TITLE_LENGTH),
            games=[rules_named(game).id for game in self.games],
            opens_at=opens_at.astimezone(UTC),
            closes_at=self.closes_at.astimezone(UTC),
            time_limit=self.time_limit or ATTEMPT_SECONDS,
            points=self.points or [],
        )


class EventsQuery(Struct):
    limit: Limit = 20
    offset: Annotated[int, Meta(ge=0)] = 0


@routes.post("/api/clubs/{id}/events", 201)
async def create_event(call: Call, player: Player, id: str, body: NewEvent) -> ClubEvent:
    """Opens an event, now or later, with a fresh deal for each of `games`."""
    now = call.now()
    plan = body.plan(now)
    call.limits.charge((EVENTS_PER_PLAYER, player.id), (EVENTS_PER_ADDRESS, call.address))
    await screen_title(call, plan.name, player)
    return await call.database.write(event_queries.add_event, id, player.id, plan, now)


@routes.get("/api/clubs/{id}/events")
async def list_events(call: Call, player: Player, id: str, query: EventsQuery) -> EventList:
    """Lists a club's events, the last to close first."""
    return await call.database.read(
        event_queries.events_of, id, player.id, call.now(), limit=query.limit, offset=query.offset
    )


@routes.get("/api/events/{id}")
async def show_event(call: Call, player: Player, id: str) -> ClubEvent:
    """Returns an event, with the caller's attempts."""
    now = call.now()
    return await call.database.read(event_queries.event_for, id, player.id, now)


@routes.get("/api/races/{code}/event")
async def show_event_of_race(call: Call, player: Player, code: str) -> ClubEvent:
    """Returns the event that a race is an attempt in."""
    now = call.now()
    return await call.database.read(event_queries.event_of_race, code, player.id, now)


@routes.post("/api/events/{id}/deals/{number}", 201, 200)
async def enter_event(
    call: Call,
    player: Player,
    id: str,
    number: str,
    events: ClubEvents,
    evidence: Evidence,
    router: RoomRouter,
) -> RaceView:
    """Returns the caller's one attempt at a deal, the same one each time. It starts on `ready`."""
    refuse_bot_account(player, "an event")
    if not (number.isdecimal() and len(number) < 4):
        raise ApiError("not_found", f"the event has no deal {number[:32]!r}")
    charge_for_race(call, player)
    entrant = Entrant(player.id, id, int(number))
    code, is_new = await events.attempt(entrant, call.address)
    await evidence.mark_entry(call, code)
    return await answer_with(call, router, code, is_new)


@routes.get("/api/events/{id}/results")
async def show_event_results(call: Call, player: Player, id: str) -> EventResults:
    """Returns an event's table, best first."""
    call.limits.charge((TABLES_PER_PLAYER, player.id))
    return await call.database.read(event_results, id, player.id, call.now())


@routes.get("/api/events/{id}/results.csv", content_type="text/csv")
async def download_event_results(call: Call, player: Player, id: str) -> bytes:
    """Returns an event's table as CSV, for a spreadsheet."""
    table = await show_event_results(call, player, id)
    call.response.charset = "utf-8"
    call.response.headers[hdrs.CONTENT_DISPOSITION] = (
        f'attachment; filename="samedeal-event-{table.event.id}.csv"'
    )
    return results_csv(table)


@routes.post("/api/events/{id}/close")
async def close_event(call: Call, player: Player, id: str, challenges: Challenges) -> ClubEvent:
    """Closes an event now. Attempts that have started can still be finished."""
    charge_for_change(call, player)
    await call.database.write(event_queries.close_event, id, player.id, call.now())
    await challenges.settle()
    return await show_event(call, player, id)


@routes.add("DELETE", "/api/events/{id}")
async def delete_event(call: Call, player: Player, id: str, inbox: Inbox) -> Done:
    """Closes an event and removes it. Players keep their own results."""
    charge_for_change(call, player)
    await call.database.write(event_queries.delete_event, id, player.id, call.now())
    await inbox.deliver()
    return Done()
