"""Reads and writes moves as a player types them: `35`, `w3`, `c2f`, `3 5 2` or `t3-t5-2`."""

import re
from typing import Final, assert_never

from samedeal_client.actions import Action, Draw, Move, Restart, Undo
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


def label(pile: str) -> str:
    """Returns the shortest way to type a pile."""
    return pile[0] if pile[0] in "wrf" else pile.removeprefix("t")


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
