"""All that a player may know of a board. Snapshots and diffs both come from `seen`."""

from collections.abc import Sequence
from typing import Final, TypeAlias

from msgspec import Struct

from samedeal_engine.board import Board, changed_piles
from samedeal_engine.cards import FACE_DOWN, NAMES, Pile

View: TypeAlias = dict[str, list[str]]

_label: Final = (dict(enumerate(NAMES)) | {FACE_DOWN: "??"}).__getitem__
_BLANKED: Final = bytes(min(card, FACE_DOWN) for card in range(256))


class Change(Struct, frozen=True, gc=False):
    """A change to one pile: keep its first `keep` cards, and append `add`."""

    pile: str
    keep: int
    add: list[str]


def view(board: Board) -> View:
    return {name: [*map(_label, seen(pile))] for name, pile in board.piles.items()}


def diff(before: Board, after: Board, changed: Sequence[str] = ()) -> list[Change]:
    """Returns the changes that turn the view of one board into the view of another.

    A caller who knows which piles have `changed` spares the search for them.
    """
    changes = []
    for name in changed or changed_piles(before, after):
        old, new = seen(before.piles[name]), seen(after.piles[name])
        if old != new:
            keep = min(len(old), len(new))
            while old[:keep] != new[:keep]:
                keep -= 1
            changes.append(Change(name, keep, [*map(_label, new[keep:])]))
    return changes


def seen(pile: Pile) -> Pile:
    """Returns the pile with the same placeholder in place of every face-down card."""
    return pile.translate(_BLANKED)
