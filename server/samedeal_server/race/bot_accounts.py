"""Says where a bot account may play. Each such race is unranked, so its results are never held."""

from samedeal_server.common.errors import ApiError
from samedeal_server.race.seat import Player


def refuse_bot_account(player: Player, what: str) -> None:
    """Keeps a bot account out of `what`, in which people are ranked."""
    if player.bot_account:
        raise ApiError(
            "bot_account",
            f"a bot account cannot enter {what}, where people are ranked; "
            "it may practise, or sit in a race that allows bots",
        )


def no_seat_for_bots() -> ApiError:
    return ApiError(
        "bot_account", "this race does not allow bots, so a bot account can only watch it"
    )


def shows_figures(player: Player, viewer_id: str | None) -> bool:
    """A bot account's games count in no public figure, so only it sees its statistics."""
    return not player.bot_account or player.id == viewer_id
