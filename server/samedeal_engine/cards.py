"""A card is a small integer and a pile is `bytes`, bottom card first.

Cards are numbered in deck order, `AC AD AH AS 2C … KS`. A card lying face down has the
`FACE_DOWN` bit set.
"""

from typing import Final, TypeAlias

Card: TypeAlias = int
Pile: TypeAlias = bytes

RANKS: Final = "A23456789TJQK"
SUITS: Final = "CDHS"
KING: Final = 13
FACE_DOWN: Final = 64

NAMES: Final = tuple(rank + suit for rank in RANKS for suit in SUITS)
SUIT_WORDS: Final = ("clubs", "diamonds", "hearts", "spades")
_RANK_WORDS: Final = ("Ace", *map(str, range(2, 11)), "Jack", "Queen", "King")

_TURNED_OVER: Final = bytes(card ^ FACE_DOWN for card in range(256))


def rank(card: Card) -> int:
    """Returns the rank, from 1 for an Ace to 13 for a King."""
    return card // 4 + 1


def suit(card: Card) -> int:
    """Returns the suit's index in `SUITS`."""
    return card % 4


def is_red(card: Card) -> bool:
    return card % 4 in (1, 2)


def turned_over(cards: Pile) -> Pile:
    """Returns the cards as they lie once turned over together: reversed, with each face changed."""
    return cards[::-1].translate(_TURNED_OVER)


def in_words(card: Card) -> str:
    return f"the {_RANK_WORDS[card // 4]} of {SUIT_WORDS[suit(card)]}"
