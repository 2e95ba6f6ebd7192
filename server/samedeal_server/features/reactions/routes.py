"""Routes for reactions and announcements. Both arrive on the race's socket."""

from typing import Annotated, Final

from msgspec import Meta, Struct

from samedeal_input import MAX_TYPED
from samedeal_server.common.errors import ApiError
from samedeal_server.features.reactions.limits import (
    ANNOUNCEMENTS_PER_PLAYER,
    REACTIONS_PER_PLAYER,
    REACTIONS_PER_RACE,
    SPECTATOR_REACTIONS_PER_RACE,
)
from samedeal_server.features.reactions.rules import Preset, clean_announcement
from samedeal_server.features.reactions.service import Reactions
from samedeal_server.race.messages import Announcement, Reaction
from samedeal_server.race.seat import Player
from samedeal_server.rooms.router import RoomRouter
from samedeal_server.web.endpoints import Call, Done, Routes

routes = Routes("reactions")

_KINDS_WITH_RIVALS: Final = ("friendly", "quick_match", "tournament")


class NewReaction(Struct):
    reaction: Preset


class NewAnnouncement(Struct):
    text: Annotated[str, Meta(max_length=MAX_TYPED)]


@routes.post("/api/races/{code}/reactions")
async def react(
    call: Call,
    player: Player,
    code: str,
    body: NewReaction,
    router: RoomRouter,
    reactions: Reactions,
) -> Done:
    """Sends a preset reaction. A spectator's does not reach those who are still playing."""
    call.limits.charge((REACTIONS_PER_PLAYER, player.id))
    race = await router.view(code, player)
    if race.kind not in _KINDS_WITH_RIVALS:
        raise ApiError("bad_request", "only a race between people has reactions")
    if any(removed.id == player.id for removed in race.removed):
        raise ApiError("not_in_race", "the host has removed you from this race")
    is_seated = any(standing.player == player.id for standing in race.standings)
    rate = REACTIONS_PER_RACE if is_seated else SPECTATOR_REACTIONS_PER_RACE
    call.limits.charge((rate, race.code))
    reactions.send(race.code, Reaction(player.id, player.name, body.reaction, player.bot_account))
    return Done()


@routes.post("/api/races/{code}/announcements")
async def announce(
    call: Call,
    player: Player,
    code: str,
    body: NewAnnouncement,
    router: RoomRouter,
    reactions: Reactions,
) -> Done:
    """Sends a line of text from the host of a friendly race to everyone in it."""
    text = clean_announcement(body.text)
    call.limits.charge((ANNOUNCEMENTS_PER_PLAYER, player.id))
    race = await router.view(code, player)
    if race.kind != "friendly" or race.host != player.id:
        raise ApiError("not_host", "only the host of a friendly race can make an announcement")
    reactions.send(race.code, Announcement(player.id, player.name, text, player.bot_account))
    return Done()
