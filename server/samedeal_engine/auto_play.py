"""Finds the cards that may go to a foundation by themselves, as no win needs them elsewhere."""

from collections.abc import Sequence

from samedeal_engine.cards import KING, Card, Pile, is_red, suit
from samedeal_engine.rules import Rules


def safe_source(rules: Rules, piles: dict[str, Pile]) -> str | None:
    """Returns the first pile whose top card auto-play would take."""
    heights = c, d, h, s = len(piles["fc"]), len(piles["fd"]), len(piles["fh"]), len(piles["fs"])
    wanted = {c % KING * 4, d % KING * 4 + 1, h % KING * 4 + 2, s % KING * 4 + 3}
    for source in rules.sources:
        if (
            (cards := piles[source])
            and cards[-1] in wanted
            and is_safe(rules, cards[-1], heights)
            and (source != "waste" or rules.auto_from_waste)
        ):
            return source
    return None


def is_safe(rules: Rules, card: Card, heights: Sequence[int]) -> bool:
    """Returns whether auto-play may take a card that fits its foundation.

    `heights` counts the cards on each foundation.
    """
    position = heights[suit(card)] + 1
    if position <= rules.auto_always_up_to:
        return True
    return position >= rules.auto_guarded_from and other_colour(card, heights) >= position - 1


def other_colour(card: Card, heights: Sequence[int]) -> int:
    """Returns the height of the lower of the two foundations that are not of the card's colour."""
    clubs, diamonds, hearts, spades = heights
    return min(clubs, spades) if is_red(card) else min(diamonds, hearts)
