"""Refuses positions that a game cannot be in. Every move keeps a position within these limits."""

from collections import Counter
from collections.abc import Iterable
from typing import Final

from samedeal_engine.board import Board
from samedeal_engine.cards import FACE_DOWN, KING, NAMES, Card, in_words
from samedeal_engine.moves import run_length
from samedeal_engine.notation.errors import NotationError
from samedeal_engine.rules import Rules

_MAX_BURIED: Final = KING - 1
"""Is the most cards that may lie under a pile's top sequence, so that the pile fits a screen."""
_MAX_NAMED: Final = 6


def check_deck(rules: Rules, cards: Iterable[Card]) -> None:
    held = Counter(card & ~FACE_DOWN for card in cards)
    missing = [card for card in range(52) if held[card] < rules.decks]
    extra = [card for card in range(52) if held[card] > rules.decks]
    too_often = "there more than " + ("once" if rules.decks == 1 else "twice")
    faults = [
        f"{_listed(which)} {'is' if len(which) == 1 else 'are'} {fault}"
        for which, fault in ((missing, "missing"), (extra, too_often))
        if which
    ]
    if faults:
        raise NotationError(", and ".join(faults))


def check_piles(rules: Rules, board: Board) -> None:
    piles = board.piles
    for number, name in enumerate(rules.tableau_piles, start=1):
        if not (pile := piles[name]):
            continue
        if not rules.face_down_rows and max(pile) & FACE_DOWN:
            raise NotationError(f"{rules.name} has no face-down cards")
        if pile[-1] & FACE_DOWN:
            raise NotationError(f"the top card of pile {number} must be face up")
        if len(pile) - run_length(rules, pile) > _MAX_BURIED:
            raise NotationError(
                f"pile {number} has {len(pile)} cards, but at most {_MAX_BURIED} may lie under "
                "the sequence on top"
            )
    if len(piles.get("reserve", b"")) > rules.reserve:
        raise NotationError(f"the reserve holds at most {rules.reserve} cards")
    most = rules.cards - sum(rules.tableau) - rules.reserve
    if rules.draw and len(piles["stock"] + piles["waste"]) > most:
        raise NotationError(f"the stock and the waste hold at most {most} cards together")


def _listed(cards: list[Card]) -> str:
    names = [f"{in_words(card)} ({NAMES[card]})" for card in cards[:_MAX_NAMED]]
    if len(cards) > _MAX_NAMED:
        names.append(f"{len(cards) - _MAX_NAMED} more")
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
