import pytest

from samedeal_client import Draw, Move, Restart, Undo
from samedeal_client.terminal.notation import format_action, parse_action
from samedeal_engine.rules import GAMES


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
