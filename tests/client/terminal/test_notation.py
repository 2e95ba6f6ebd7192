import msgspec
import pytest

from samedeal_client import Draw, Move, Restart, Undo
from samedeal_client.actions import as_action
from samedeal_client.terminal.notation import (
    format_action,
    format_standard,
    parse_action,
    parse_standard,
)
from samedeal_engine import deal
from samedeal_engine.rules import GAMES
from tests.client.samples import win_of


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        ("35", Move("t3", "t5")),
        (" 3  5 ", Move("t3", "t5")),
        ("35 2", Move("t3", "t5", 2)),
        ("35X12", Move("t3", "t5", 12)),
        ("T3-T5-2", Move("t3", "t5", 2)),
        ("3", Move("t3", "f")),
        ("3C", Move("t3", "c")),
        ("3c2", Move("t3", "c2")),
        ("c25", Move("c2", "t5")),
        ("c110", Move("c1", "t10")),
        ("C2F", Move("c2", "f")),
        ("10", Move("t10", "f")),
        ("110", Move("t1", "t10")),
        ("101", Move("t10", "t1")),
        ("1 0", Move("t1", "t10")),
        ("w", Move("waste", "f")),
        ("R4", Move("reserve", "t4")),
        ("waste-fs", Move("waste", "fs")),
        ("３５ ×２", Move("t3", "t5", 2)),
        ("۳→۵\u200f", Move("t3", "t5")),
        ("3с", Move("t3", "c")),
        ("В", Draw()),
        ("D", Draw()),
        ("u", Undo()),
        ("Restart", Restart()),
    ],
)
def test_a_move_is_read_however_it_is_typed(typed, action):
    assert parse_action(typed, auto=False) == action


@pytest.mark.parametrize("typed", ["", "c", "345", "35 0", "35 1000", "hello", "3 to"])
def test_other_text_is_not_a_move(typed):
    assert parse_action(typed, auto=False) is None


@pytest.mark.parametrize("game", GAMES)
def test_any_hint_can_be_typed_back(game):
    rules = GAMES[game]
    for source in rules.sources:
        for target in (*rules.tableau_piles, *rules.cell_piles, "f", "c"):
            for count in (None, 1, 10) if target[0] == "t" else (None,):
                move = Move(source, target, count)
                assert parse_action(format_action(move), auto=False) == move


@pytest.mark.parametrize("game", GAMES)
def test_a_hint_in_standard_notation_is_read_back_as_the_same_move(game):
    played = deal(game, seed=win_of(game)[0]["seed"])
    for step in played.solve().line:
        board = played.board
        read = parse_standard(format_standard(as_action(step), board), True, game, board)
        played.play(msgspec.convert(msgspec.to_builtins(read), type(step)))
    assert played.won
