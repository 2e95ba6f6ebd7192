"""The pure move function: a board and moves or draws give the next board, or `IllegalMove`.

No check looks at a face-down card, so a refusal gives nothing away.
"""

from collections.abc import Iterable, Iterator
from itertools import product

from samedeal_engine.actions import Draw, IllegalMove, Move
from samedeal_engine.auto_play import safe_source
from samedeal_engine.board import Board
from samedeal_engine.cards import (
    FACE_DOWN,
    KING,
    SUIT_WORDS,
    Card,
    Pile,
    in_words,
    rank,
    suit,
    turned_over,
)
from samedeal_engine.rules import FOUNDATIONS, Rules

Piles = dict[str, Pile]


def play(rules: Rules, board: Board, *actions: Move | Draw) -> Board:
    piles, redeals_used = board.piles.copy(), board.redeals_used
    for action in actions:
        if isinstance(action, Move):
            target, count = _checked_move(rules, piles, action)
            _carry(piles, action.source, target, count)
        elif not rules.draw:
            raise IllegalMove(f"{rules.name} has no stock to draw from")
        elif stock := piles["stock"]:
            piles["stock"] = stock[: -rules.draw]
            piles["waste"] += turned_over(stock[-rules.draw :])
        elif not piles["waste"]:
            raise IllegalMove("the stock and the waste are both empty")
        elif redeals_used == rules.redeals:
            raise IllegalMove("the stock is empty and no redeal is left")
        else:
            piles["stock"], piles["waste"] = turned_over(piles["waste"]), b""
            redeals_used += 1
        while action.auto and (source := safe_source(rules, piles)):
            _carry(piles, source, FOUNDATIONS[suit(piles[source][-1])], 1)
    return Board(piles, redeals_used)


def spelt_out(
    rules: Rules, board: Board, action: Move | Draw
) -> Iterator[tuple[Move | Draw, Board]]:
    """Yields the action and then each move of its auto-play, with the board after each.

    Every move names the pile that it lands on and its count, and has no `auto`.
    """
    step: Move | Draw = action if isinstance(action, Move) else Draw()
    while True:
        if isinstance(step, Move):
            step = Move(step.source, *_checked_move(rules, board.piles, step))
        board = play(rules, board, step)
        yield step, board
        if not (action.auto and (source := safe_source(rules, board.piles))):
            return
        step = Move(source, "f")


def legal_moves(rules: Rules, board: Board, sources: Iterable[str] = ()) -> Iterator[Move]:
    """Yields every legal move from the given piles, or from all, with its target and count."""
    piles = board.piles
    empty_cells = [name for name in rules.cell_piles if not piles[name]]
    for source in sources or rules.sources:
        if not (cards := piles[source]) or cards[-1] & FACE_DOWN:
            continue
        if cards[-1] == wanted_next(piles, suit(cards[-1])):
            yield Move(source, FOUNDATIONS[suit(cards[-1])], 1)
        run = run_length(rules, cards) if source in rules.tableau_piles else 1
        for target, count in product(rules.tableau_piles, range(1, run + 1)):
            if _fits(rules, cards[-count], piles[target]) and (
                target != source and count <= _group_limit(rules, piles, target)
            ):
                yield Move(source, target, count)
        for cell in empty_cells:
            yield Move(source, cell, 1)


def card_by_card(rules: Rules, board: Board, move: Move) -> list[Move]:
    """Returns the single moves that carry a group through the free cells."""
    cells = [name for name in rules.cell_piles if not board.piles[name]][: (move.count or 1) - 1]
    return [
        *(Move(move.source, cell, 1) for cell in cells),
        Move(move.source, move.target, 1),
        *(Move(cell, move.target, 1) for cell in reversed(cells)),
    ]


def is_stuck(rules: Rules, board: Board) -> bool:
    """Returns whether no card can move, now or after any number of draws.

    Nobody is stuck before their first pass through the stock has ended.
    """
    if board.piles.get("stock") and not board.redeals_used:
        return False
    if any(legal_moves(rules, board)):
        return False
    waste_sizes: set[int] = set()
    while rules.draw:
        try:
            board = play(rules, board, Draw())
        except IllegalMove:
            break
        if (size := len(board.piles["waste"])) in waste_sizes:
            break
        waste_sizes.add(size)
        if any(legal_moves(rules, board, ["waste"])):
            return False
    return True


def run_length(rules: Rules, cards: Pile) -> int:
    """Counts the top cards that are face up and in sequence."""
    run = 1
    while run < len(cards) and cards[-run - 1] in rules.goes_on[cards[-run]]:
        run += 1
    return run


def wanted_next(piles: Piles, of_suit: int) -> Card:
    """Returns the card that a suit's foundation takes next."""
    return len(piles[FOUNDATIONS[of_suit]]) % KING * 4 + of_suit


def _fits(rules: Rules, lead: Card, onto: Pile) -> bool:
    if onto:
        return onto[-1] in rules.goes_on[lead]
    return rules.empty_pile == "any" or rank(lead) == KING


def _carry(piles: Piles, source: str, target: str, count: int) -> None:
    piles[target] += piles[source][-count:]
    rest = piles[source][:-count]
    if rest and rest[-1] & FACE_DOWN:
        rest = rest[:-1] + turned_over(rest[-1:])
    piles[source] = rest


def _checked_move(rules: Rules, piles: Piles, move: Move) -> tuple[str, int]:
    """Returns the pile that the move lands on, and how many cards it carries."""
    cards = _checked_source(rules, piles, move)
    target = _checked_target(rules, piles, move, cards[-1])
    if target in rules.tableau_piles:
        movable = cards if move.source in rules.tableau_piles else cards[-1:]
        return target, _checked_group(rules, piles, movable, target, move.count)
    if move.count not in (None, 1):
        raise IllegalMove("foundations and cells take one card at a time")
    if target in FOUNDATIONS:
        _check_foundation(piles, cards[-1], target)
    elif piles[target]:
        raise IllegalMove(f"{target} already holds a card")
    return target, 1


def _checked_source(rules: Rules, piles: Piles, move: Move) -> Pile:
    source, count = move.source, move.count
    if source not in rules.sources:
        if source in FOUNDATIONS:
            raise IllegalMove("no card leaves a foundation")
        if source in piles:
            raise IllegalMove("draw a card before playing it")
        raise _no_such_pile(rules, source)
    cards = piles[source]
    if not cards:
        raise IllegalMove(f"{_in_a_sentence(source)} is empty")
    if count is not None and count != 1:
        if count < 1:
            raise IllegalMove("a move carries at least one card")
        if source not in rules.tableau_piles:
            raise IllegalMove(f"only the top card of {_in_a_sentence(source)} can move")
        if count > len(cards):
            raise IllegalMove(f"{source} holds only {_counted(len(cards), 'card')}")
    return cards


def _checked_target(rules: Rules, piles: Piles, move: Move, card: Card) -> str:
    target = move.target
    if target == "f":
        return FOUNDATIONS[suit(card)]
    if target == "c":
        for cell in rules.cell_piles:
            if not piles[cell]:
                return cell
        raise IllegalMove("no cell is free" if rules.cells else f"{rules.name} has no cells")
    if target not in piles:
        raise _no_such_pile(rules, target)
    if target == move.source:
        raise IllegalMove("the card is already on that pile")
    if target in ("stock", "waste", "reserve"):
        raise IllegalMove(f"nothing is played onto the {target}")
    return target


def _check_foundation(piles: Piles, card: Card, foundation: str) -> None:
    wanted_suit = FOUNDATIONS.index(foundation)
    if suit(card) != wanted_suit:
        raise IllegalMove(f"that foundation takes only {SUIT_WORDS[wanted_suit]}")
    wanted = wanted_next(piles, wanted_suit)
    if card != wanted:
        raise IllegalMove(f"the foundation needs {in_words(wanted)} next")


def _checked_group(rules: Rules, piles: Piles, cards: Pile, target: str, count: int | None) -> int:
    run = run_length(rules, cards)
    onto = piles[target]
    if count is None:
        count = _longest_group(rules, piles, cards, run, target)
    elif count > run:
        if any(card & FACE_DOWN for card in cards[-count:]):
            raise IllegalMove("a face-down card cannot move")
        raise IllegalMove(f"those {count} cards are not in sequence")

    lead = cards[-count]
    if not _fits(rules, lead, onto):
        if not onto:
            raise IllegalMove("only a King can go on an empty pile")
        order = "in suit" if rules.build == "in_suit" else "in alternate colours"
        raise IllegalMove(
            f"{in_words(lead)} cannot go on {in_words(onto[-1])}: piles build down {order}"
        )
    if count > 1 and count > _group_limit(rules, piles, target):
        raise IllegalMove(_why_limited(rules, piles, target))
    return count


def _longest_group(rules: Rules, piles: Piles, cards: Pile, run: int, target: str) -> int:
    """Returns the size of the longest group that fits, or else of the one best to refuse."""
    if onto := piles[target]:
        count = rank(onto[-1]) - rank(cards[-1])
        return count if 1 <= count <= run else 1
    return run if rules.empty_pile == "king" else min(run, _group_limit(rules, piles, target))


def _free_space(rules: Rules, piles: Piles, target: str) -> tuple[int, int]:
    """Counts the free cells and the empty piles that help a group to move."""
    cells = sum(not piles[name] for name in rules.cell_piles)
    if rules.group != "cells_and_piles":
        return cells, 0
    return cells, sum(not piles[name] for name in rules.tableau_piles if name != target)


def _group_limit(rules: Rules, piles: Piles, target: str) -> int:
    if rules.group == "any":
        return KING
    if rules.group == "single":
        return 1
    cells, empty_piles = _free_space(rules, piles, target)
    return (cells + 1) << empty_piles


def _why_limited(rules: Rules, piles: Piles, target: str) -> str:
    if rules.group == "single":
        return f"cards move one at a time in {rules.name}"
    cells, empty_piles = _free_space(rules, piles, target)
    limit = _counted(_group_limit(rules, piles, target), "card")
    reason = f"only {limit} can move with {_counted(cells, 'free cell')}"
    if empty_piles:
        reason += f" and {_counted(empty_piles, 'empty pile')}"
    if rules.group == "cells_and_piles" and not piles[target]:
        reason += " (the pile they go to does not count)"
    return reason


def _no_such_pile(rules: Rules, name: str) -> IllegalMove:
    return IllegalMove(f"{rules.name} has no pile named {name[:16]!r}")


def _in_a_sentence(pile: str) -> str:
    return f"the {pile}" if pile in ("waste", "reserve") else pile


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"
