"""Actions in words: what each did, and what a hinted one is good for."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from samedeal_engine.actions import Action, Draw, Move, Undo
from samedeal_engine.board import Board
from samedeal_engine.cards import FACE_DOWN, NAMES, Card, Pile, in_words, suit
from samedeal_engine.moves import legal_moves, spelt_out, wanted_next
from samedeal_engine.rules import FOUNDATIONS, Rules


class Description(Struct):
    text: str
    cards: list[str] = []
    """Names the cards that moved, bottom first. An undo names those that went back."""
    source: str | None = None
    target: str | None = None
    """Names the pile that the cards landed on. It is None for a restart."""
    auto_played: list[str] = []
    """Names the cards that auto-play then sent home, or that an undo brought back."""
    undone: bool = False
    """Says whether a later undo or restart took this move or draw back."""


def describe_actions(
    rules: Rules, board: Board, actions: Iterable[Action]
) -> Iterator[Description]:
    """Describes each of a game's accepted actions. It names only cards that the player saw.

    A description's `undone` is set when the undo is reached, so read it only after the last.
    """
    standing: list[tuple[Board, Description]] = []
    for action in actions:
        if isinstance(action, (Move, Draw)):
            description, after = _describe(rules, board, action)
            standing.append((board, description))
            board = after
        elif isinstance(action, Undo):
            board, last = standing.pop()
            last.undone = True
            text = f"Undo: {last.text}"
            description = Description(text, last.cards, last.target, last.source, last.auto_played)
        else:
            while standing:
                board, last = standing.pop()
                last.undone = True
            description = Description("Restart")
        yield description


def purpose(rules: Rules, board: Board, action: Move | Draw) -> str:
    """Says what a legal action is good for, to follow "This". It names no unseen card."""
    move, after = next(spelt_out(rules, board, action))
    if isinstance(move, Draw):
        return "turns up the next card" if board.piles["stock"] else "starts the stock again"
    left = board.piles[move.source][: -(move.count or 1)]
    goes_home = move.target in FOUNDATIONS
    if left and left[-1] & FACE_DOWN:
        return "turns a card up"
    if left and _is_wanted(after, left[-1]):
        return f"uncovers {in_words(left[-1])}"
    if move.source in rules.cell_piles and move.target not in rules.cell_piles:
        return "frees a cell"
    if move.source in rules.tableau_piles and not left:
        return "empties a pile"
    if goes_home:
        return "builds up a foundation"
    if move.source not in rules.tableau_piles:
        return f"brings {in_words(board.piles[move.source][-1])} into play"
    return _what_opens(rules, after, move, left)


def _what_opens(rules: Rules, after: Board, move: Move, left: Pile) -> str:
    for other in legal_moves(rules, after):
        if other.target in rules.tableau_piles and after.piles[other.target]:
            lead = after.piles[other.source][-(other.count or 1)]
            if other.source == move.source:
                return f"lets {in_words(lead)} move"
            if other.target in (move.source, move.target) and other.source != move.target:
                return f"makes a place for {in_words(lead)}"
    for card in reversed(left):
        if _is_wanted(after, card):
            return f"gets closer to {in_words(card)}"
    return f"uncovers {in_words(left[-1])}"


def _is_wanted(board: Board, card: Card) -> bool:
    """Returns whether the card is face up, and the next one for its foundation."""
    return card == wanted_next(board.piles, suit(card))


def _describe(rules: Rules, board: Board, action: Move | Draw) -> tuple[Description, Board]:
    (step, after), *automatic = spelt_out(rules, board, action)
    if isinstance(step, Move):
        cards = board.piles[step.source][-(step.count or 1) :]
        more = f" and {len(cards) - 1} more" if len(cards) > 1 else ""
        text = f"{in_words(cards[0]).removeprefix('the ')}{more} to {_place(rules, board, step)}"
        description = Description(text, _names(cards), step.source, step.target)
    elif board.piles["stock"]:
        cards = after.piles["waste"][len(board.piles["waste"]) :]
        description = Description(f"Draw {in_words(cards[-1])}", _names(cards), "stock", "waste")
    else:
        description = Description("Turn the waste over", [], "waste", "stock")
    for step, after in automatic:
        assert isinstance(step, Move)
        description.auto_played.append(NAMES[after.piles[step.target][-1]])
    return description, after


def _place(rules: Rules, board: Board, move: Move) -> str:
    if move.target in FOUNDATIONS:
        return "its foundation"
    if move.target in rules.cell_piles:
        return "a cell"
    onto = board.piles[move.target]
    return in_words(onto[-1]) if onto else "an empty pile"


def _names(cards: Pile) -> list[str]:
    return [NAMES[card] for card in cards]
