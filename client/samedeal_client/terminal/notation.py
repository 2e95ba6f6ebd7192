"""Reads and writes moves as a player types them: `35`, `w3`, `c2f`, `3 5 2` or `t3-t5-2`.

In standard notation, which the engine reads, those are `35`, `w3`, `bh` and `35v2`.
"""

import re
from collections import defaultdict
from contextlib import suppress
from typing import Final, assert_never

from samedeal_client.actions import Action, Draw, Move, Restart, Undo, as_action
from samedeal_client.errors import ClientError
from samedeal_client.models import Board
from samedeal_engine.notation import NotationError, read_move
from samedeal_engine.rules import GAMES
from samedeal_input import plain_text

_PILE: Final = r"t?(?:10|\d)|c[1-9]?|waste|w|reserve|r|f[cdhs]?"
_GAP: Final = r"[\s,>→–—-]"
_MOVE: Final = re.compile(
    rf"({_PILE})(?:{_GAP}*({_PILE})(?:(?:{_GAP}|[x×])+([1-9]\d?))?)?",
    re.ASCII,
)
_LONG_NAMES: Final = {"w": "waste", "r": "reserve", "0": "t10", "t0": "t10"}
_RUSSIAN_KEYS: Final = str.maketrans("йцукенгшщзфывапролдячсмитьі", "qwertyuiopasdfghjklzxcvbnms")


def clean_command(typed: str) -> str:
    """Reads a move or a command as its keys would have typed it on a Latin layout."""
    return " ".join(plain_text(typed).lower().translate(_RUSSIAN_KEYS).split())


def parse_action(typed: str, auto: bool) -> Action | None:
    match text := clean_command(typed):
        case "d" | "draw" | "s" | "stock":
            return Draw(auto)
        case "u" | "undo":
            return Undo()
        case "restart":
            return Restart()
    if not (move := _MOVE.fullmatch(text)) or move[1] == "c":
        return None
    source, target, count = move.groups()
    return Move(_pile(source), _pile(target or "f"), int(count) if count else None, auto)


def parse_standard(typed: str, auto: bool, game: str, board: Board | None) -> Action:
    """Reads a move in standard notation, whose meaning depends on which piles are empty."""
    if isinstance(action := parse_action(typed, auto), Undo | Restart):
        return action
    try:
        return as_action(
            read_move(GAMES[game], board or defaultdict(list), clean_command(typed), auto)
        )
    except NotationError as error:
        raise ClientError(str(error)) from None


def standard_moves(typed: str) -> list[str]:
    """Returns the moves on a line, as a solution has ten to a line, or none if it is not moves."""
    words = typed.split()
    if len(words) > 1 and all(map(_is_standard, words)):
        return words
    return [typed] if _is_standard(typed) else []


def is_a_move(typed: str) -> bool:
    """Returns whether a line is a move of some game, in either notation."""
    return bool(parse_action(typed, auto=False) or standard_moves(typed))


def _is_standard(typed: str) -> bool:
    for game in GAMES:
        with suppress(ClientError):
            return bool(parse_standard(typed, False, game, None))
    return False


def label(pile: str, standard: bool = False) -> str:
    """Returns the shortest way to type a pile."""
    if standard and pile[0] in "cf":
        return "h" if pile[0] == "f" else "abcdefghi"[int(pile[1:]) - 1]
    if standard and pile == "t10":
        return "0"
    return pile[0] if pile[0] in "wrf" else pile.removeprefix("t")


def format_standard(action: Action, board: Board) -> str:
    if not isinstance(action, Move):
        return "s" if isinstance(action, Draw) else format_action(action)
    target = action.target
    if target == "c":
        target = next(name for name, cards in board.items() if name[0] == "c" and not cards)
    count = f"v{action.count:x}" if (action.count or 1) > 1 and not board[target] else ""
    return f"{label(action.source, standard=True)}{label(target, standard=True)}{count}"


def format_action(action: Action) -> str:
    match action:
        case Move():
            count = f" x{action.count}" if action.count and action.target[0] == "t" else ""
            return f"{label(action.source)} {label(action.target)}{count}"
        case Draw():
            return "draw"
        case Undo():
            return "undo"
        case Restart():
            return "restart"
        case _:
            assert_never(action)


def _pile(name: str) -> str:
    return _LONG_NAMES.get(name) or (f"t{name}" if name.isdigit() else name)
