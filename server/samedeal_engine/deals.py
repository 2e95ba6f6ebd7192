"""Makes a board from a seed, a number or a layout. Stored races depend on this never changing."""

from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from itertools import islice
from typing import Annotated, Final

from msgspec import Meta, Struct

from samedeal_engine.board import Board
from samedeal_engine.cards import FACE_DOWN, Card, turned_over
from samedeal_engine.notation import MAX_LAYOUT, read_layout
from samedeal_engine.rules import FOUNDATIONS, Rules

LAST_NUMBER: Final = 2**33 - 1

DealNumber = Annotated[int, Meta(ge=1, le=LAST_NUMBER)]
Seed = Annotated[str, Meta(pattern=r"^[0-9a-f]{32}$", max_length=32)]
Layout = Annotated[str, Meta(max_length=MAX_LAYOUT)]


class Deal(Struct, frozen=True, omit_defaults=True):
    """A deal, given by exactly one of a number, a seed and a layout."""

    number: DealNumber | None = None
    seed: Seed | None = None
    layout: Layout | None = None

    def __post_init__(self) -> None:
        if (self.number, self.seed, self.layout).count(None) != 2:
            raise ValueError("a deal has either a `number` or a `seed` or a `layout`")


def commitment(game: str, seed: str) -> str:
    return sha256(f"{game}:{seed}".encode()).hexdigest()


@lru_cache(maxsize=64)  # All attempts at a challenge start from one board.
def lay_out(rules: Rules, deal: Deal) -> Board:
    """Raises `NotationError` for a layout that is no position of this game."""
    if deal.layout is not None:
        return read_layout(rules, deal.layout)
    piles = dict.fromkeys(rules.piles, b"")
    deck = list(range(52)) * rules.decks
    if rules.aces_dealt:
        for foundation in FOUNDATIONS:
            piles[foundation] = bytes([deck.pop(0)])

    cards = _by_number(deck, deal.number) if deal.number else _by_seed(deck, str(deal.seed))
    for row in range(max(rules.tableau)):
        for name, size in zip(rules.tableau_piles, rules.tableau, strict=True):
            if row < size:
                hidden = row in rules.face_down_rows and row < size - 1
                piles[name] += bytes([next(cards) | (FACE_DOWN if hidden else 0)])
    if rules.cells_dealt:
        for name, card in zip(rules.cell_piles, cards, strict=False):
            piles[name] = bytes([card])
    if rules.reserve:
        *covered, top = islice(cards, rules.reserve)
        piles["reserve"] = bytes([*(card | FACE_DOWN for card in covered), top])
    if rules.draw:
        piles["stock"] = turned_over(bytes(cards))
    return Board(piles)


def _by_seed(deck: list[Card], seed: str) -> Iterator[Card]:
    order = sorted(range(len(deck)), key=lambda i: sha256(f"{seed}:{i}".encode()).digest())
    return (deck[i] for i in order)


def _by_number(deck: list[Card], number: int) -> Iterator[Card]:
    """Yields the cards in Microsoft's order, with FreeCell Pro's extension to numbers from 2^31."""
    state = number % 2**32
    while deck:
        state = (214013 * state + 2531011) % 2**32
        high = state >> 16
        if number < 2**31:
            roll = high & 0x7FFF
        elif number < 2**32:
            roll = high | 0x8000
        else:
            roll = high + 1
        index = roll % len(deck)
        deck[index], deck[-1] = deck[-1], deck[index]
        yield deck.pop()
