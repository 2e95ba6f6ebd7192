"""A game's rules in sentences, made from its rule set so that the two cannot disagree."""

from typing import Final

from samedeal_engine.rules import Rules

_GROUPS: Final = {
    "any": "Any face-up sequence can move to another pile as a group.",
    "cells_and_piles": (
        "A sequence can move as a group of up to one card more than there are free cells. "
        "Each other empty pile doubles that."
    ),
    "cells": "A sequence can move as a group of up to one card more than there are free cells.",
    "single": "Cards move one at a time.",
}


def how_to_play(rules: Rules) -> list[str]:
    twice = ", then Ace to King again" if rules.decks == 2 else ""
    order = "in suit" if rules.build == "in_suit" else "in alternate colours"
    sentences = [
        f"Move every card to the foundations, by suit from Ace to King{twice}. None comes back.",
        f"Piles build down {order}.",
        f"An empty pile takes {'only a King' if rules.empty_pile == 'king' else 'any card'}.",
        _GROUPS[rules.group],
    ]
    if rules.face_down_rows:
        sentences.append("A face-down card turns up when it is uncovered.")
    if rules.cells:
        sentences.append(f"Each of the {rules.cells} cells holds one card.")
    if rules.reserve:
        sentences.append("The top card of the reserve can be played. Nothing goes back onto it.")
    if rules.draw:
        sentences.append(_drawing(rules))
    sentences.append("Undo and restart are allowed. Each counts as a move, and the clock runs on.")
    return sentences


def _drawing(rules: Rules) -> str:
    cards = "one card" if rules.draw == 1 else f"{rules.draw} cards"
    passes = {None: "as often as you like", 0: "only once", 1: "twice"}.get(
        rules.redeals, f"{(rules.redeals or 0) + 1} times"
    )
    return (
        f"A draw turns {cards} onto the waste, whose top card can be played. "
        f"You may go through the stock {passes}."
    )
