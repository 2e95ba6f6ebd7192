"""A table of which cards may be built on which."""

from functools import cache

from samedeal_engine.cards import FACE_DOWN, Card
from samedeal_engine.rules import Rules


@cache
def cards_taken(rules: Rules) -> tuple[tuple[Card, ...], ...]:
    """Returns, for each card, the cards that may lie on it. A face-down card takes none."""
    deck = range(52)
    return tuple(
        tuple(card for card in deck if below in rules.goes_on[card])
        for below in range(2 * FACE_DOWN)
    )
