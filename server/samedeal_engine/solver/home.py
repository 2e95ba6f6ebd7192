"""The foundations, with all that the search asks about them worked out once."""

from samedeal_engine.auto_play import is_safe, other_colour
from samedeal_engine.board import Board
from samedeal_engine.cards import KING, Card, suit
from samedeal_engine.rules import FOUNDATIONS, Rules


class Home:
    """One state of the foundations. Equal states are one object, shared through `Homes`."""

    def __init__(self, homes: "Homes", heights: tuple[int, ...]) -> None:
        rules = homes.rules
        self._homes = homes
        self._after: dict[Card, Home] = {}
        self.heights = heights
        self.missing = rules.cards - sum(heights)
        self.wanted = frozenset(
            height % KING * 4 + index
            for index, height in enumerate(heights)
            if height < KING * rules.decks
        )
        self.safe = frozenset(card for card in self.wanted if is_safe(rules, card, heights))
        self.nearly_safe = frozenset(
            card for card in self.wanted if heights[suit(card)] <= other_colour(card, heights) + 2
        )

    def after(self, card: Card) -> "Home":
        if card not in self._after:
            heights = list(self.heights)
            heights[suit(card)] += 1
            self._after[card] = self._homes[tuple(heights)]
        return self._after[card]


class Homes(dict[tuple[int, ...], Home]):
    def __init__(self, rules: Rules) -> None:
        self.rules = rules

    def __missing__(self, heights: tuple[int, ...]) -> Home:
        home = self[heights] = Home(self, heights)
        return home

    def of(self, board: Board) -> Home:
        return self[tuple(len(board.piles[name]) for name in FOUNDATIONS)]
