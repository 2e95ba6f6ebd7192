"""Which card goes on which, as a table."""

from functools import cache

from samedeal_engine.cards import FACE_DOWN, Card
from samedeal_engine.rules import Rules


@cache
def cards_taken(rules: Rules) -> tuple[tuple[Card, ...], ...]:
    """For each card, those that it takes on top of it. A face-down card takes none."""
    deck = range(52)
    return tuple(
        tuple(card for card in deck if below in rules.goes_on[card])
        for below in range(2 * FACE_DOWN)
    )
