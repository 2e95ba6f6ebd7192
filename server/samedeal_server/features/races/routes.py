"""Routes for creating races and looking at them."""

import io
from typing import Annotated

import segno
from msgspec import Meta, Struct

from samedeal_engine.deals import Deal
from samedeal_engine.solver.proof import Grade
from samedeal_server.common.errors import ApiError
from samedeal_server.features.races.limits import RACES_PER_ADDRESS, RACES_PER_PLAYER
from samedeal_server.features.races.queries import SeriesTable, series_table
from samedeal_server.race.config import (
    MAX_FIRST_TO,
    MAX_SEATS,
    MAX_TIME_LIMIT,
    AssignedDeal,
    Boards,
    NewHouseRules,
    RaceConfig,
)
from samedeal_server.race.messages import RaceView
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player
from samedeal_server.rooms.commands import LoadRoom, Rematch
from samedeal_server.rooms.registry import Rooms
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.rooms.store.new_races import RaceToAdd
from samedeal_server.settings import Settings
from samedeal_server.web.endpoints import Call, Routes, rules_named
from samedeal_server.web.sharing import share_url

routes = Routes("races")


class ChosenDeal(Deal, frozen=True):
    """A deal whose seed may be in either letter case and have spaces around it."""

    seed: (
        Annotated[
            str, Meta(pattern=r"^\s*[0-9a-fA-F]{32}\s*$", description="32 hexadecimal digits")
        ]
        | None
    ) = None

    def assigned(self) -> AssignedDeal:
        return AssignedDeal(Deal(self.number, self.seed and self.seed.strip().lower()))


class NewRace(Struct):
    game: str
    deal: ChosenDeal | None = None
    grade: Grade | None = None
    seats: Annotated[int, Meta(ge=1, le=MAX_SEATS)] | None = None
    time_limit: Annotated[int, Meta(ge=1, le=MAX_TIME_LIMIT)] | None = None
    listed: bool = False
    boards: Boards = "hidden"
    first_to: Annotated[int, Meta(ge=1, le=MAX_FIRST_TO)] | None = None
    house_rules: NewHouseRules = NewHouseRules()
    last_call: Annotated[int, Meta(ge=1, le=MAX_TIME_LIMIT)] | None = None


class QrQuery(Struct):
    base: (
        Annotated[
            str,
            Meta(
                pattern=r"^https?://[!-~]+$",
                max_length=300,
                description="an address that starts with http:// or https://",
            ),
        ]
        | None
    ) = None


@routes.post("/api/races", 201)
async def create_race(
    call: Call, player: Player, body: NewRace, rooms: Rooms, router: RoomRouter
) -> RaceView:
    """Opens a lobby, with the caller as its host."""
    rules = rules_named(body.game)
    if body.deal and body.grade:
        raise ApiError("bad_request", "ask for a `deal` or a `grade`, not both")
    if body.first_to and body.seats == 1:
        raise ApiError("bad_request", "a match needs at least two `seats`")
    usual_limit = MAX_TIME_LIMIT if body.seats == 1 else rules.time_limit
    config = RaceConfig(
        kind="practice" if body.seats == 1 else "friendly",
        game=rules.id,
        host=player.id,
        seats=body.seats,
        time_limit=body.time_limit or usual_limit,
        grade=body.grade,
        listed=body.listed,
        boards=body.boards,
        first_to=body.first_to,
        house_rules=body.house_rules.chosen(),
        last_call=body.last_call,
    )
    charge_for_race(call, player)
    chosen = body.deal.assigned() if body.deal else None
    return await answer_with(call, router, *await rooms.create(RaceToAdd(config, chosen)))


@routes.get("/api/races/{code}")
async def show_race(viewer: Player | None, code: str, router: RoomRouter) -> RaceView:
    """Returns all that a spectator may know of a race."""
    return await router.view(code, viewer)


@routes.post("/api/races/{code}/rematch", 201, 200)
async def ask_for_rematch(call: Call, player: Player, code: str, router: RoomRouter) -> RaceView:
    """Returns the next round of the series, the same one for everyone who asks."""
    charge_for_race(call, player)
    outcome = await router.run(Rematch(code, player))
    call.response.set_status(201 if outcome.is_new else 200)
    return outcome.race


@routes.get("/api/races/{code}/series")
async def show_series(call: Call, race: Race) -> SeriesTable:
    """Returns the running score of this race and its rematches."""
    return await call.database.read(series_table, race)


@routes.get("/api/races/{code}/qr", content_type="image/svg+xml")
async def show_qr(call: Call, race: Race, query: QrQuery, settings: Settings) -> bytes:
    """Returns a QR code of the race's link."""
    request = call.request
    base = share_url(settings, request) or query.base or f"http://{request.host[:300]}"
    image = io.BytesIO()
    link = f"{base.rstrip('/')}/r/{race.code}"
    segno.make_qr(link).save(image, kind="svg", light="white", omitsize=True)
    return image.getvalue()


def charge_for_race(call: Call, player: Player) -> None:
    call.limits.charge((RACES_PER_PLAYER, player.id), (RACES_PER_ADDRESS, call.address))


async def answer_with(call: Call, router: RoomRouter, code: str, is_new: bool) -> RaceView:
    call.response.set_status(201 if is_new else 200)
    return (await router.run(LoadRoom(code))).race
