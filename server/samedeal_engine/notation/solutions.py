"""Reads a pasted solution: bare moves, or any of the forms that `fc-solve` prints."""

import dataclasses
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Final

from msgspec.structs import replace

from samedeal_engine.actions import Draw, IllegalMove, Move
from samedeal_engine.board import Board, is_won
from samedeal_engine.cards import Pile
from samedeal_engine.moves import card_by_card, legal_moves, play, run_length, spelt_out
from samedeal_engine.notation.errors import IllegalSolution, NotationError
from samedeal_engine.notation.layouts import MAX_LAYOUT, read_position, write_layout
from samedeal_engine.notation.scanning import MOVES_HEADING, STATE_SEPARATOR, plain
from samedeal_engine.notation.standard import read_move
from samedeal_engine.rules import Rules

MAX_SOLUTION: Final = 200_000
"""Is the most characters in a solution. With every position shown, that is about 600 moves."""
_MAX_MOVES: Final = 5_000
_MAX_TRIED: Final = 5_000
"""Is the most moves that are tried in one search of what a solution leaves out."""

_PLACE: Final = r"(?:(STACK|FREECELL) (\d)|THE FOUNDATIONS)"
_SENTENCE: Final = re.compile(rf"MOVE (?:A CARD|(\d\d?) CARDS?) FROM {_PLACE} TO {_PLACE}")
_SHOWN_MOVE: Final = re.compile(r"^[ \t]*MOVE\b.*", re.MULTILINE)
_REMARK: Final = re.compile(
    r"#.*|^[ \t]*(?:-=-|```|THIS GAME|THIS SCAN|TOTAL NUMBER|I COULD NOT|ITERATIONS|GAME|DEAL).*"
    r"|(?<!\S)\d{1,4}[.):]",
    re.MULTILINE,
)

Line = list[Move | Draw]


def read_solution(rules: Rules, board: Board, text: str) -> Line:
    """Returns legal actions from the board, one by one and without auto-play. They may not win."""
    if len(text) > MAX_SOLUTION:
        raise NotationError(f"a solution has at most {MAX_SOLUTION:,} characters")
    text = plain(text)
    first, *states = STATE_SEPARATOR.split(text)
    shown = _SHOWN_MOVE.findall(text)
    if states and not _SHOWN_MOVE.search(first):
        _check_start(rules, board, first)
        if not shown:
            return _between_states(rules, board, states)
    words = [_in_standard_notation(each) for each in shown] or _bare_moves(rules, board, text)
    if not words:
        raise NotationError("there are no moves here")
    if len(words) > _MAX_MOVES:
        raise NotationError(f"a solution has at most {_MAX_MOVES:,} moves")

    try:
        return _as_written(rules, board, words)
    except IllegalSolution:
        if win := _completed(rules, board, words):
            return win
        raise


def _bare_moves(rules: Rules, board: Board, text: str) -> list[str]:
    *layout, moves = MOVES_HEADING.split(text, maxsplit=1)
    if layout and layout[0].strip():
        _check_start(rules, board, layout[0])
    moves = moves.strip().removeprefix(plain(write_layout(rules, board)))
    return re.findall(r"[^\s,;]+", _REMARK.sub("", moves))


def _in_standard_notation(shown: str) -> str:
    if not (found := _SENTENCE.fullmatch(" ".join(shown.split()))):
        return shown.strip().removeprefix("MOVE").lstrip(": ")
    count, *places = found.groups()
    source, target = (
        ("1234567890" if kind == "STACK" else "ABCDEFGIJK")[int(index)] if kind else "H"
        for kind, index in (places[:2], places[2:])
    )
    return source + target + (f"V{int(count):X}" if count else "")


def _as_written(rules: Rules, board: Board, words: list[str]) -> Line:
    line: Line = []
    for number, word in enumerate(words, start=1):
        try:
            action = read_move(rules, board.piles, word)
        except NotationError as error:
            raise NotationError(f"move {number}: {error}") from None
        try:
            steps, board = _played(rules, board, action)
        except IllegalMove as why:
            raise IllegalSolution(number, word.lower(), str(why), line) from None
        line += steps
    return line


def _completed(rules: Rules, board: Board, words: list[str]) -> Line | None:
    """Returns a win that the words spell if they leave out auto-play or the sizes of groups.

    Older solutions do both. Only a win is proof enough that this is what was meant.
    """
    sizes_given = any("V" in word for word in words)
    for auto in False, True:
        waiting: list[tuple[int, Board, Line]] = [(0, board, [])]
        for _ in range(_MAX_TRIED):
            if not waiting:
                break
            done, now, line = waiting.pop()
            if done == len(words):
                if is_won(rules, now):
                    return line
                continue
            with suppress(NotationError):
                action = read_move(rules, now.piles, words[done], auto)
                for each in [action] if sizes_given else _in_every_size(rules, now, action):
                    with suppress(IllegalMove):
                        steps, after = _played(rules, now, each)
                        waiting.append((done + 1, after, line + steps))
    return None


def _in_every_size(rules: Rules, board: Board, action: Move | Draw) -> Line:
    if isinstance(action, Draw) or not action.count:
        return [action]
    run = run_length(rules, board.piles[action.source])
    return [replace(action, count=count) for count in range(1, run + 1)]


def _played(rules: Rules, board: Board, action: Move | Draw) -> tuple[Line, Board]:
    line = []
    for part in _in_parts(rules, board, action):
        for step, after in spelt_out(rules, board, part):
            line.append(step)
            board = after
    return line, board


def _in_parts(rules: Rules, board: Board, action: Move | Draw) -> Line:
    """`fc-solve` moves groups in Baker's Game too, as a short way to say: through the cells."""
    if rules.group != "single" or isinstance(action, Draw):
        return [action]
    (move, _), *_ = spelt_out(_with_groups(rules), board, replace(action, auto=False))
    assert isinstance(move, Move)
    *first, last = card_by_card(rules, board, move)
    return [*first, replace(last, auto=action.auto)]


@cache
def _with_groups(rules: Rules) -> Rules:
    return dataclasses.replace(rules, group="cells")


def _check_start(rules: Rules, board: Board, text: str) -> None:
    if _outline(rules, _state(rules, text)) != _outline(rules, board):
        raise NotationError("this solution starts from another layout")


def _between_states(rules: Rules, board: Board, states: list[str]) -> Line:
    """Finds the moves of a solution that shows only the position after each."""
    line: Line = []
    shown = filter(str.strip, (_REMARK.sub("", state) for state in states))
    for number, state in enumerate(shown, start=1):
        wanted = _outline(rules, _state(rules, state))
        for steps, after in _options(rules, board):
            if _outline(rules, after) == wanted:
                line, board = line + steps, after
                break
        else:
            raise IllegalSolution(number, "a position", "no one move leads to it", line)
    return line


def _options(rules: Rules, board: Board) -> Iterator[tuple[Line, Board]]:
    lenient = _with_groups(rules) if rules.group == "single" else rules
    for move in legal_moves(lenient, board):
        yield _in_parts(rules, board, move), play(lenient, board, move)


def _state(rules: Rules, text: str) -> Board:
    return read_position(rules, text[:MAX_LAYOUT])


def _outline(rules: Rules, board: Board) -> tuple[list[Pile], list[Pile]]:
    """Returns all that tells positions apart but the order of the cells, which text may lose."""
    cells = sorted(board.piles[name] for name in rules.cell_piles)
    return [pile for name, pile in board.piles.items() if name not in rules.cell_piles], cells
