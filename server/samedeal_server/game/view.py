"""All that a player may know of a board. Snapshots and diffs both come from `seen`."""

from typing import Final, TypeAlias

from msgspec import Struct

from samedeal_server.game.board import Board, shared_bottom
from samedeal_server.game.cards import FACE_DOWN, NAMES, Pile

View: TypeAlias = dict[str, list[str]]

_LABELS: Final = (*NAMES, *["??"] * (FACE_DOWN + 1 - len(NAMES)))
_BLANKED: Final = bytes(min(card, FACE_DOWN) for card in range(256))


class Change(Struct, frozen=True, gc=False):
    """Keep the pile's first `keep` cards and append `add`."""

    pile: str
    keep: int
    add: list[str]


def view(board: Board) -> View:
    return {name: [_LABELS[card] for card in seen(pile)] for name, pile in board.piles.items()}


def diff(before: Board, after: Board) -> list[Change]:
    """What turns the view of one board into the view of another."""
    changes = []
    old_piles = before.piles
    for name, pile in after.piles.items():
        if pile is old_piles[name]:
            continue
        old, new = seen(old_piles[name]), seen(pile)
        if old != new:
            keep = shared_bottom(old, new)
            changes.append(Change(name, keep, [_LABELS[card] for card in new[keep:]]))
    return changes


def seen(pile: Pile) -> Pile:
    """The pile with one and the same stand-in for every face-down card."""
    return pile.translate(_BLANKED)
