"""Shows a review: what mattered in a game, and each move with a bar for its time."""

from typing import Final

from samedeal_client.records import ReviewedMove, Stretch, Verdicts
from samedeal_client.terminal.text import wrapped

_BAR: Final = 10
_COLUMNS: Final = 76
_SIGNS: Final = {"lost": "x", "unknown": "?"}


def review_of(verdicts: Verdicts) -> list[str]:
    lines = [
        f"{'  ' if row else '- '}{line}"
        for finding in verdicts.findings
        for row, line in enumerate(wrapped(_COLUMNS, finding.text))
    ]
    if verdicts.stretches is None:
        return [*lines, "The solver has not answered yet. Ask again to see its verdicts."]
    return lines or ["Nothing stands out in this game."]


def timed_moves(moves: list[ReviewedMove], stretches: list[Stretch]) -> list[str]:
    longest = max((move.spent_ms for move in moves), default=0) or 1
    signs = {
        number: _SIGNS[each.verdict]
        for each in stretches
        for number in range(each.first, each.last + 1)
    }
    lines = [
        f"{move.number:>4} {move.spent_ms / 1000:>6.1f}s "
        f"{'█' * round(move.spent_ms * _BAR / longest):<{_BAR}} {signs.get(move.number, ' ')} "
        f"{move.text}{' (taken back)' if move.undone else ''}"
        for move in moves
    ]
    key = "After a move marked x no win was left. After one marked ? the solver cannot tell."
    return [*lines, *wrapped(_COLUMNS, key)] if signs else lines
