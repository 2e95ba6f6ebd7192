"""What a route calls before it stores a new name, once it has cleaned it and charged its limits."""

from samedeal_server.features.players.screening.queries import refusal
from samedeal_server.race.seat import Player
from samedeal_server.settings import Settings
from samedeal_server.web.endpoints import SERVICES, Call


async def screen_name(call: Call, name: str, player: Player | None = None) -> None:
    """Checks a player's name. They may keep their present one, whatever the rules are now."""
    if player is None or name != player.name:
        await _screen(call, name, player, is_player=True)


async def screen_title(call: Call, name: str, organiser: Player) -> None:
    """Checks the name of a club, an event or a tournament."""
    await _screen(call, name, organiser, is_player=False)


async def _screen(call: Call, name: str, by: Player | None, *, is_player: bool) -> None:
    site_name, by_id = call.request.app[SERVICES][Settings].site_name, by.id if by else None
    if error := await call.database.quick_read(refusal, name, site_name, by_id, is_player):
        raise error
