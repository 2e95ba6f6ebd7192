"""Recognises a deal in a layout, so that nobody can practise a sealed one by typing it in."""

from collections import Counter, defaultdict
from itertools import permutations

from samedeal_engine.board import Board
from samedeal_engine.cards import FACE_DOWN, Card, Pile, suit


def matches_deal(layout: Board, dealt: Board) -> bool:
    """Returns whether the layout is the deal, in any order of piles and with any swap of suits.

    Some cards may have been moved. No face-down card of the deal is looked at. The first card of
    a pile that is in its dealt row scores 1, and each further one in the same pile scores 2, as it
    is far less likely by chance. The line is at about 40% of a full score, or half of it with a
    stock, where only 14 or 15 cards show.
    """
    shown = [
        [(row, card) for row, card in enumerate(pile) if not card & FACE_DOWN]
        for pile in _piles(dealt)
    ]
    needed = max(11, sum(map(len, shown)) * 3 // 4)
    holders: dict[tuple[int, Card], list[int]] = defaultdict(list)
    for index, pile in enumerate(_piles(layout)):
        for row, card in enumerate(pile):
            holders[row, card & ~FACE_DOWN].append(index)

    def score(pile: list[tuple[int, Card]], suits: tuple[int, ...]) -> int:
        swapped = ((row, card - suit(card) + suits[suit(card)]) for row, card in pile)
        found = [index for place in swapped for index in holders.get(place, ())]
        return 2 * max(Counter(found).values()) - 1 if found else 0

    return any(
        sum(score(pile, suits) for pile in shown) >= needed for suits in permutations(range(4))
    )


def _piles(board: Board) -> list[Pile]:
    return [pile for name, pile in board.piles.items() if name[0] == "t" or name == "reserve"]
