"""Plays one deal with a bot's function, showing it only what a player sees."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Final, TypeAlias

from samedeal_engine import Game, IllegalMove, deal
from samedeal_engine.actions import Action
from samedeal_engine.view import View

Bot: TypeAlias = Callable[[str, View, int | None], object]

MAX_MOVES: Final = 5_000
"""Is where a game times out in a race too."""
MAX_VISITS: Final = 50
"""Is how often a bot may be asked about one position. A bot with a memory may need several."""


class BotFault(Exception):
    """The bot raised, looped or played illegally."""

    def __init__(self, what: str, game: Game) -> None:
        super().__init__(what)
        self.game = game


def play_deal(bot: Bot, game_id: str, number: int) -> Game:
    """Returns the game once the bot has won it, or has given up by returning no action."""
    game, visits = deal(game_id, number), Counter[str]()
    while not game.won:
        visits[layout := game.layout] += 1
        if visits[layout] > MAX_VISITS:
            raise BotFault(f"is in a loop: it has come to one position {MAX_VISITS} times", game)
        before = game.moves
        for action in _ask(bot, game_id, game):
            _play(game, action)
            if game.won:
                break
        if game.moves == before:
            break
    return game


def _ask(bot: Bot, game_id: str, game: Game) -> list[object]:
    try:
        answer = bot(game_id, game.board, game.redeals_left)
        if isinstance(answer, Iterable) and not isinstance(answer, (str, dict)):
            return list(islice(answer, MAX_MOVES + 1))
    except (Exception, SystemExit) as error:
        raise BotFault(f"raised {error!r}", game) from error
    return [] if answer is None else [answer]


def _play(game: Game, action: object) -> None:
    if not isinstance(action, Action):
        raise BotFault(
            f"returned {action!r}, not a Move, Draw, Undo or Restart of the engine", game
        )
    if game.moves == MAX_MOVES:
        raise BotFault(f"may be in a loop: it has made {MAX_MOVES:,} moves", game)
    try:
        game.play(action)
    except (IllegalMove, TypeError) as why:
        raise BotFault(f"played {action}, which is not legal: {why}", game) from None
