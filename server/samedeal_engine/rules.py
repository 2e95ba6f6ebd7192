"""The games as data. Everything else in the engine reads these rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, Literal

from samedeal_engine.cards import Card, is_red, rank, suit

FOUNDATIONS: Final = ("fc", "fd", "fh", "fs")
"""Names the foundations in the order of `cards.SUITS`."""


@dataclass(frozen=True, kw_only=True)
class Rules:
    id: str
    name: str
    decks: int = 1
    tableau: tuple[int, ...]
    """Holds the number of cards that each pile is dealt."""
    face_down_rows: tuple[int, ...] = ()
    """Holds the rows that are dealt face down. A pile's top card is face up in any row."""
    build: Literal["alternate_colours", "in_suit"] = "alternate_colours"
    empty_pile: Literal["king", "any"] = "king"
    group: Literal["any", "cells_and_piles", "cells", "single"] = "any"
    """Says what limits the number of cards that move together."""
    cells: int = 0
    cells_dealt: bool = False
    aces_dealt: bool = False
    reserve: int = 0
    reserve_place: Literal["below_stock", "left_of_tableau"] = "below_stock"
    """Says where the published rules lay the reserve."""
    draw: int = 0
    """Is the number of cards that one draw turns, or 0 in a game without a stock."""
    redeals: int | None = 0
    """Is None if the game has no limit on redeals."""
    auto_always_up_to: int = 2
    """A card is always safe to auto-play up to this position on its foundation."""
    auto_guarded_from: int = 3
    """From this position on, a card is safe once the other colour is at most one card behind."""
    auto_from_waste: bool = True
    time_limit: int = 20 * 60
    """Is a race's default time limit, in seconds."""

    @cached_property
    def cards(self) -> int:
        return 52 * self.decks

    @cached_property
    def tableau_piles(self) -> tuple[str, ...]:
        return tuple(f"t{n + 1}" for n in range(len(self.tableau)))

    @cached_property
    def cell_piles(self) -> tuple[str, ...]:
        return tuple(f"c{n + 1}" for n in range(self.cells))

    @cached_property
    def sources(self) -> tuple[str, ...]:
        """Returns the piles that a card can be played from, in the order that auto-play tries."""
        reserve = ("reserve",) if self.reserve else ()
        waste = ("waste",) if self.draw else ()
        return self.tableau_piles + self.cell_piles + reserve + waste

    @cached_property
    def piles(self) -> tuple[str, ...]:
        stock = ("stock",) if self.draw else ()
        return self.sources + stock + FOUNDATIONS

    @cached_property
    def goes_on(self) -> tuple[bytes, ...]:
        """Returns, for each card, the cards that it may lie on in the tableau."""

        def fits(card: Card, below: Card) -> bool:
            in_suit = self.build == "in_suit"
            matches = suit(card) == suit(below) if in_suit else is_red(card) != is_red(below)
            return matches and rank(card) + 1 == rank(below)

        deck = range(52)
        return tuple(bytes(below for below in deck if fits(card, below)) for card in deck)


CANDIKE: Final = Rules(
    id="candike",
    name="Candike",
    tableau=(4,) * 7,
    face_down_rows=(0, 2),
    reserve=7,
    draw=1,
    redeals=1,
)
ATHENA: Final = replace(
    CANDIKE, id="athena", name="Athena", reserve=0, draw=3, redeals=None, auto_from_waste=False
)
MUNGER: Final = replace(
    CANDIKE, id="munger", name="Munger", reserve_place="left_of_tableau", redeals=0
)
FREECELL: Final = Rules(
    id="freecell",
    name="FreeCell",
    tableau=(7, 7, 7, 7, 6, 6, 6, 6),
    empty_pile="any",
    group="cells_and_piles",
    cells=4,
)
DOUBLE_FORECELL: Final = Rules(
    id="double-forecell",
    name="Double ForeCell",
    decks=2,
    tableau=(10, 10, 9, 9, 9, 9, 9, 9, 10, 10),
    group="cells",
    cells=6,
    cells_dealt=True,
    aces_dealt=True,
    auto_always_up_to=0,
    auto_guarded_from=14,
    time_limit=40 * 60,
)
BAKERS_GAME: Final = replace(
    FREECELL,
    id="bakers-game",
    name="Baker's Game",
    build="in_suit",
    empty_pile="king",
    group="single",
    auto_always_up_to=13,
)

GAMES: Final = {
    rules.id: rules for rules in (CANDIKE, ATHENA, MUNGER, FREECELL, DOUBLE_FORECELL, BAKERS_GAME)
}
