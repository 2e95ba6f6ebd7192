"""Describes ratings in words."""

from typing import Final

from samedeal_client.models import Game, Race, Rating
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import counted

_RECENT_CHANGES: Final = 20


def rating_in_words(rating: Rating) -> str:
    races = counted(rating.races, "rated race")
    return f"{rating.rating} after {races}" + (", provisional" if rating.provisional else "")


async def own_rating(session: TerminalSession, games: list[Game]) -> str:
    me = await session.require_profile()
    ratings, game = (await session.client.player(me.id)).ratings, games[0]
    if len(games) > 1:
        each = (f"{g.name} ({ratings[g.id].rating})" if g.id in ratings else g.name for g in games)
        return f"{me.name}, you are waiting for {', '.join(each)}."
    if rating := ratings.get(game.id):
        return f"{me.name}, your rating is {rating_in_words(rating)}."
    return f"{me.name}, this will be your first rated race at {game.name}."


async def rating_change(session: TerminalSession, race: Race, player: str) -> str:
    """Returns a sentence about how a finished quick match changed the player's rating."""
    history = await session.client.rating_history(player, race.game, limit=_RECENT_CHANGES)
    for each in history.changes:
        if each.code == race.code:
            return f"Your rating: {each.rating - each.change} → {each.rating} ({each.change:+})"
    if any(each.held_code and each.place == 1 for each in race.standings):
        return "No rating changes while the winner's result is held."
    return "" if any(each.moves for each in race.standings) else "Nobody moved, so nothing counts."
