"""Routes for creating races and looking at them."""

import io
from typing import Annotated

import segno
from msgspec import Meta, Struct, field

from samedeal_engine.rules import Rules
from samedeal_engine.solver.proof import Grade
from samedeal_server.common.errors import ApiError
from samedeal_server.features.races.chosen_deals import (
    Branch,
    ChosenDeal,
    checked_deal,
    position_in,
)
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


class NewRace(Struct):
    game: str | None = None
    """It may be left out only with `from`."""
    deal: ChosenDeal | None = None
    branch: Branch | None = field(name="from", default=None)
    grade: Grade | None = None
    seats: Annotated[int, Meta(ge=1, le=MAX_SEATS)] | None = None
    time_limit: Annotated[int, Meta(ge=1, le=MAX_TIME_LIMIT)] | None = None
    listed: bool = False
    boards: Boards = "hidden"
    first_to: Annotated[int, Meta(ge=1, le=MAX_FIRST_TO)] | None = None
    house_rules: NewHouseRules = NewHouseRules()
    last_call: Annotated[int, Meta(ge=1, le=MAX_TIME_LIMIT)] | None = None
    bots: bool = False
    """Lets bot accounts sit. One may always sit in its own practice."""

    def __post_init__(self) -> None:
        if self.game is None and self.branch is None:
            raise ValueError("the body needs the field 'game'")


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
    if body.branch:
        source = await rooms.visible_race(body.branch.code, player.id)
        config = _config(body, source.rules, player)
        charge_for_race(call, player)
        assigned = AssignedDeal(position_in(source, body.branch))
        race = RaceToAdd(config, assigned, reserved_for=(player.id,), source_privacy=source.privacy)
    else:
        rules = rules_named(body.game or "")
        config = _config(body, rules, player)
        charge_for_race(call, player)
        deal = body.deal and await checked_deal(call.database, rules, body.deal, player.id)
        race = RaceToAdd(config, AssignedDeal(deal) if deal else None)
    return await answer_with(call, router, *await rooms.create(race))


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
    return qr_image(call, query, settings, f"r/{race.code}")


def qr_image(call: Call, query: QrQuery, settings: Settings, path: str) -> bytes:
    request = call.request
    base = share_url(settings, request) or query.base or f"http://{request.host[:300]}"
    image = io.BytesIO()
    link = f"{base.rstrip('/')}/{path}"
    segno.make_qr(link).save(image, kind="svg", light="white", omitsize=True)
    return image.getvalue()


def charge_for_race(call: Call, player: Player) -> None:
    call.limits.charge((RACES_PER_PLAYER, player.id), (RACES_PER_ADDRESS, call.address))


async def answer_with(call: Call, router: RoomRouter, code: str, is_new: bool) -> RaceView:
    call.response.set_status(201 if is_new else 200)
    return (await router.run(LoadRoom(code))).race


def _config(body: NewRace, rules: Rules, player: Player) -> RaceConfig:
    seats = 1 if body.branch else body.seats
    if body.deal and body.grade:
        raise ApiError("bad_request", "ask for a `deal` or a `grade`, not both")
    if body.branch and (body.deal or body.grade or body.seats not in (None, 1)):
        raise ApiError("bad_request", "`from` is for one seat, with no `deal` or `grade`")
    if body.game is not None and rules_named(body.game) is not rules:
        raise ApiError("bad_request", f"`from` names a game of {rules.name}, and `game` another")
    if body.first_to and seats == 1:
        raise ApiError("bad_request", "a match needs at least two `seats`")
    usual_limit = MAX_TIME_LIMIT if seats == 1 else rules.time_limit
    return RaceConfig(
        kind="practice" if seats == 1 else "friendly",
        game=rules.id,
        host=player.id,
        seats=seats,
        time_limit=body.time_limit or usual_limit,
        grade=body.grade,
        listed=body.listed,
        boards=body.boards,
        bots=body.bots or (player.bot_account and seats == 1),
        first_to=body.first_to,
        house_rules=body.house_rules.chosen(),
        last_call=body.last_call,
        branched=body.branch is not None,
    )
