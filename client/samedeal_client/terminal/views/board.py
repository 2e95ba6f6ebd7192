"""Draws a board as lines of text, with the tableau in columns below a row of the other piles."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Final

from samedeal_client.models import Board, Change, Game
from samedeal_client.terminal.notation import label
from samedeal_client.terminal.text import Line, Span, block_width, plain, width

_SUITS: Final = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_CARD: Final = 4
_ROWS_ABOVE_TABLEAU: Final = 4


def draw_board(
    game: Game,
    board: Board,
    height: int,
    *,
    redeals_left: int | None = None,
    changes: Iterable[Change] = (),
    standard: bool = False,
) -> list[Line]:
    """Returns at most `height` lines, and highlights the cards that `changes` added."""
    changed_from = {change.pile: change.keep for change in changes}
    piles = {
        name: [
            _face(card, fresh=index >= changed_from.get(name, len(cards)))
            for index, card in enumerate(cards)
        ]
        for name, cards in board.items()
    }
    names = [name for name in game.piles if name.startswith("t")]
    gap = " " * (1 if len(names) > 8 else 2)
    rows = max(2, height - _ROWS_ABOVE_TABLEAU)
    columns = [[[_label(label(name, standard))], *_column(piles[name], rows)] for name in names]
    blank: Line = [("", " " * _CARD)]
    tableau = [_joined(row, gap) for row in zip_longest(*columns, fillvalue=blank)]
    return [*_top_row(game, piles, redeals_left, standard), [], *tableau]


def _top_row(
    game: Game, piles: dict[str, list[Span]], redeals_left: int | None, standard: bool
) -> list[Line]:
    slots: list[list[Line]] = []
    if "stock" in piles:
        redeals = "" if redeals_left is None else f" +{redeals_left}↻"
        slots.append(
            _slot(
                "s" if standard else "d",
                f" stock {len(piles['stock']):<2}{redeals}",
                _top(piles["stock"]),
            )
        )
        fan = [_wide(card) for card in piles["waste"][-game.draw :]] or _top([])
        slots.append(_slot("w", " waste".ljust(_CARD * game.draw - 1), fan))
    if "reserve" in piles:
        slots.append(_slot("r", f" reserve {len(piles['reserve'])}", _top(piles["reserve"])))
    slots += [
        _slot(f"{label(name, standard):>3}", "", _top(piles[name]))
        for name in game.piles
        if name[0] == "c"
    ]
    if "reserve" not in piles:
        slots.append(_slot(" ", "", []))
    for name in (name for name in game.piles if name[0] == "f"):
        # With two decks the top card alone does not tell how far a foundation has come.
        key, caption = (
            ("", " 2nd") if len(piles[name]) > 13 else (f"{label(name, standard):>3}", "")
        )
        slots.append(_slot(key, caption, _top(piles[name], _SUITS.get(name[1:].upper(), ""))))
    return [_joined(row, " ") for row in zip(*slots, strict=True)]


def _slot(key: str, caption: str, cards: Line) -> list[Line]:
    """Returns two lines of equal width: the key to type with its caption, and the cards."""
    lines = [[("key", key), ("slot", caption)], cards]
    return [[*line, ("", " " * (block_width(lines) - width(plain(line))))] for line in lines]


def _column(cards: list[Span], rows: int) -> list[Line]:
    """Draws a pile. If it is too long, its lowest cards go two to a row, so none is hidden."""
    if not cards:
        return [_top([])]
    column: list[Line] = []
    if (unseen := len(cards) - 2 * rows + 3) > 2:  # This needs a window under 24 rows.
        column, cards, rows = [[_label(f"+{unseen}")]], cards[unseen:], rows - 1
    paired = 2 * max(0, len(cards) - rows)
    column += [cards[index : index + 2] for index in range(0, paired, 2)]
    return column + [[_wide(card)] for card in cards[paired:]]


def _face(card: str, fresh: bool) -> Span:
    if card == "??":
        return "back", "░░"
    colour = "red" if card[1:] in "DH" else "black"
    return f"card,{colour}{',fresh' if fresh else ''}", card[:1] + _SUITS[card[1:]]


def _wide(card: Span) -> Span:
    style, text = card
    return style, text * 2 if style == "back" else f"{text.replace('T', '10'):>3} "


def _top(cards: list[Span], sign: str = "") -> Line:
    return [_wide(cards[-1]) if cards else ("slot", f"[{sign:>2}]")]


def _label(text: str) -> Span:
    return "key", f"{text:>3} "


def _joined(cells: Iterable[Line], gap: str) -> Line:
    return [span for cell in cells for span in (("", gap), *cell)][1:]
