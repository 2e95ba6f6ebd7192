"""A position as text. Races store what `write_layout` wrote, so its meaning must never change."""

from typing import Final

from samedeal_engine.board import Board, is_won
from samedeal_engine.cards import FACE_DOWN, KING, NAMES, RANKS, SUITS, Pile, turned_over
from samedeal_engine.notation.arranging import arrangements
from samedeal_engine.notation.checks import check_deck, check_piles
from samedeal_engine.notation.errors import AmbiguousLayout, NotationError, Reading
from samedeal_engine.notation.scanning import Scan, plain, scan
from samedeal_engine.rules import FOUNDATIONS, Rules

MAX_LAYOUT: Final = 8_000
"""Is the most characters in a layout. Canonical text has fewer than 500."""


def write_layout(rules: Rules, board: Board) -> str:
    """Returns the canonical text. A fresh deal is written without what goes without saying."""
    piles, lines = board.piles, []
    fresh = _is_fresh(rules, board)
    if not fresh:
        heights = (f"{suit}-{_height(len(piles[f'f{suit.lower()}']))}" for suit in "HCDS")
        lines.append(f"Foundations: {' '.join(heights)}")
    if rules.cells and (rules.cells_dealt or not fresh):
        cells = (_written(piles[name]) or "-" for name in rules.cell_piles)
        lines.append(f"Freecells: {' '.join(cells)}")
    if rules.reserve:
        lines.append(f"Reserve: {_written(piles['reserve'])}")
    if rules.draw:
        lines.append(f"Stock: {_written(turned_over(piles['stock']))}")
    if piles.get("waste"):
        lines.append(f"Waste: {_written(piles['waste'])}")
    if rules.redeals and board.redeals_used:
        lines.append(f"Redeals used: {board.redeals_used}")
    lines += [("" if fresh else ": ") + _written(piles[name]) for name in rules.tableau_piles]
    return "".join(f"{line.rstrip()}\n" for line in lines)


def read_layout(rules: Rules, text: str) -> Board:
    """Returns the position, or raises `NotationError`, which may be an `AmbiguousLayout`."""
    if len(text) > MAX_LAYOUT:
        raise NotationError(f"a layout has at most {MAX_LAYOUT:,} characters")
    board = read_position(rules, plain(text))
    if is_won(rules, board):
        raise NotationError("this game is already won")
    return board


def read_position(rules: Rules, text: str) -> Board:
    """Reads plain text, in which the game may be won."""
    found = scan(text)
    if not found.lines and found.heights is None:
        raise NotationError("there are no piles of cards here. Write a card as 7H, TS or 10♠")
    if rules.draw and "stock" not in found.headed:
        raise NotationError(f"a layout of {rules.name} needs a line 'Stock:', even if it is empty")
    others = dict.fromkeys(rules.piles, b"") | _foundations(rules, found) | _headed(rules, found)
    check_deck(rules, b"".join([*others.values(), *(line.cards for line in found.lines)]))
    if rules.redeals is not None and found.redeals > rules.redeals:
        raise NotationError(f"{rules.name} allows {'one' if rules.redeals else 'no'} redeal")
    if not found.lines:
        found.lines = scan(":\n" * len(rules.tableau)).lines

    boards, faults = {}, []
    for label, tableau in arrangements(rules, found).items():
        if found.heights is None:
            tableau = _with_faces_as_dealt(rules, tableau)
        piles = others | dict(zip(rules.tableau_piles, tableau, strict=True))
        board = Board(piles, found.redeals if rules.redeals else 0)
        try:
            check_piles(rules, board)
            boards[label] = board
        except NotationError as fault:
            faults.append(fault)
    if not boards:
        raise faults[0]
    return _only_reading(rules, boards)


def _only_reading(rules: Rules, boards: dict[str, Board]) -> Board:
    """Cards do not fall into the exact shape of a deal by chance, so that shape settles it."""
    boards = {label: each for label, each in boards.items() if _is_fresh(rules, each)} or boards
    first, *others = boards.values()
    if any(other != first for other in others):
        raise AmbiguousLayout([Reading(way, write_layout(rules, boards[way])) for way in boards])
    return first


def _foundations(rules: Rules, found: Scan) -> dict[str, Pile]:
    heights = found.heights or [rules.aces_dealt] * len(SUITS)
    if max(heights) > KING * rules.decks:
        raise NotationError(f"a foundation holds at most {KING * rules.decks} cards")
    if min(heights) < rules.aces_dealt:
        raise NotationError(f"each foundation starts with an Ace in {rules.name}")
    return {
        name: bytes(n % KING * 4 + suit for n in range(heights[suit]))
        for suit, name in enumerate(FOUNDATIONS)
    }


def _headed(rules: Rules, found: Scan) -> dict[str, Pile]:
    """Returns the cells, reserve, stock and waste, in which the rules say what is face down."""
    piles = {}
    for name, slots in found.headed.items():
        cards = bytes(card & ~FACE_DOWN for card in slots if card is not None)
        if not cards:
            continue
        if not (rules.cells if name == "cells" else name in rules.piles):
            raise NotationError(f"{rules.name} has no {name}")
        if name == "cells":
            if any(card is not None for card in slots[rules.cells :]):
                raise NotationError(f"{rules.name} has only {rules.cells} cells")
            for cell, card in zip(rules.cell_piles, slots, strict=False):
                piles[cell] = b"" if card is None else bytes([card & ~FACE_DOWN])
        elif name == "reserve":
            piles[name] = turned_over(cards[-2::-1]) + cards[-1:]
        else:
            piles[name] = turned_over(cards) if name == "stock" else cards
    return piles


def _with_faces_as_dealt(rules: Rules, tableau: list[Pile]) -> list[Pile]:
    """Turns down the rows that the game deals face down, in a deal that marks no card."""
    if tuple(map(len, tableau)) != rules.tableau or max(b"".join(tableau)) & FACE_DOWN:
        return tableau
    return [
        bytes(card | FACE_DOWN * (row in rules.face_down_rows) for row, card in enumerate(pile))
        for pile in tableau
    ]


def _is_fresh(rules: Rules, board: Board) -> bool:
    """Returns whether the piles have the sizes and the faces of a deal before its first move."""
    tableau = [board.piles[name] for name in rules.tableau_piles]
    face_up = [bytes(card & ~FACE_DOWN for card in pile) for pile in tableau]
    return (
        tuple(map(len, tableau)) == rules.tableau
        and tableau == _with_faces_as_dealt(rules, face_up)
        and all(len(board.piles[name]) == rules.aces_dealt for name in FOUNDATIONS)
    )


def _written(pile: Pile) -> str:
    return " ".join(f"<{NAMES[c ^ FACE_DOWN]}>" if c & FACE_DOWN else NAMES[c] for c in pile)


def _height(cards: int) -> str:
    return f"K+{_height(cards - KING)}" if cards > KING else f"0{RANKS}"[cards]
