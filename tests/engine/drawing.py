"""Boards and moves as text.

A board is `pile: cards` for each pile that is not empty, on lines or between bars, bottom card
first and face-down cards in lower case. A foundation may be given as its number of cards.
"""

import json
import re
from pathlib import Path

import pytest

from samedeal_engine.actions import Draw, IllegalMove, Move
from samedeal_engine.board import Board
from samedeal_engine.cards import FACE_DOWN, NAMES
from samedeal_engine.moves import play
from samedeal_engine.rules import FOUNDATIONS


def each(*games):
    """Runs a test once for each rule set, given as `rules`."""
    return pytest.mark.parametrize("rules", games, ids=lambda rules: rules.id)


def recorded(name):
    return json.loads((Path(__file__).parents[1] / "data" / f"{name}.json").read_bytes())[name]


def code_blocks(page):
    text = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
    return re.findall(r"```\w+\n(.*?)```", text, re.DOTALL)


def board(rules, text):
    piles = dict.fromkeys(rules.piles, b"")
    for row in text.replace("|", "\n").strip().splitlines():
        name, cards = (part.strip() for part in row.split(":"))
        assert name in piles
        if cards.isdigit():
            piles[name] = bytes(n % 13 * 4 + FOUNDATIONS.index(name) for n in range(int(cards)))
        else:
            piles[name] = bytes(_card(word) for word in cards.split())
    return Board(piles)


def drawn(pile):
    return " ".join(NAMES[c ^ FACE_DOWN].lower() if c & FACE_DOWN else NAMES[c] for c in pile)


def action(step, auto=False):
    """From `draw`, `from-to` or `from-to-count`."""
    if step == "draw":
        return Draw(auto)
    source, target, *count = step.split("-")
    return Move(source, target, int(count[0]) if count else None, auto)


def played(rules, start, steps, auto=False):
    current = board(rules, start) if isinstance(start, str) else start
    for step in steps.split():
        current = play(rules, current, action(step, auto))
    return current


def after(rules, start, steps, auto=False):
    """The piles that are not empty once the steps are played, as one line of text."""
    return " | ".join(
        f"{name}: {len(pile) if name in FOUNDATIONS else drawn(pile)}"
        for name, pile in played(rules, start, steps, auto).piles.items()
        if pile
    )


def refusal(rules, start, steps):
    """Why the last of the steps is refused."""
    *accepted, last = steps.split()
    before = played(rules, start, " ".join(accepted))
    with pytest.raises(IllegalMove) as refused:
        play(rules, before, action(last))
    return str(refused.value)


def _card(word):
    return NAMES.index(word.upper()) | (0 if word.isupper() else FACE_DOWN)
