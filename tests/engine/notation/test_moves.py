from random import Random

import pytest

from samedeal_engine.actions import Draw, Move, Restart, Undo
from samedeal_engine.board import is_won
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import play
from samedeal_engine.notation import (
    MAX_LAYOUT,
    MAX_SOLUTION,
    IllegalSolution,
    NotationError,
    read_layout,
    read_move,
    read_solution,
    write_layout,
    write_moves,
)
from samedeal_engine.rules import BAKERS_GAME, CANDIKE, DOUBLE_FORECELL, FREECELL, GAMES
from samedeal_engine.solver.solver import Solver
from samedeal_engine.view import view
from tests.engine.drawing import board, each
from tests.engine.random_play import wander
from tests.support.programs import installed, run

DEAL_1 = lay_out(FREECELL, Deal(number=1))


@each(*GAMES.values())
def test_a_written_line_is_read_back(rules):
    for number in range(1, 4):
        start = lay_out(rules, Deal(number))
        actions, boards = zip(*wander(rules, start, Random(number), 80), strict=True)
        moves = write_moves(rules, start, actions)
        for text in moves, f"{write_layout(rules, start)}Moves:\n{moves}":
            line = read_solution(rules, start, text)
            assert play(rules, start, *line) == boards[-1]
            assert write_moves(rules, start, line) == moves


def test_auto_play_is_spelt_out_and_what_was_taken_back_is_left_out():
    actions = [Move("t1", "c"), Restart(), Move("t6", "c"), Move("t2", "c"), Undo()]
    assert write_moves(FREECELL, DEAL_1, actions) == "6a\n"
    assert write_moves(FREECELL, DEAL_1, [*actions, Move("t6", "c", auto=True)]) == (
        "6a 6b 6h 6h bh\n"
    )
    assert write_moves(FREECELL, DEAL_1, []) == ""


def test_a_group_is_counted_in_hexadecimal_only_on_its_way_to_an_empty_pile():
    start = board(FREECELL, "t1: KS QH JS TH 9S 8H 7S 6H 5S 4H 3S | t2: KC")
    line = [Move("t1", "t2"), Move("t2", "t3", 11), Move("t3", "t4", 1)]
    assert write_moves(FREECELL, start, line) == "12 23vb 34\n"
    assert read_solution(FREECELL, start, "12 23vb 34")[1:] == line[1:]


@pytest.mark.parametrize(
    ("rules", "text", "meant"),
    [
        (FREECELL, "1a", Move("t1", "c1", None, True)),
        (FREECELL, " 3H ", Move("t3", "f", None, True)),
        (FREECELL, "c2", Move("c3", "t2", None, True)),
        (FREECELL, "3c", Move("t3", "c3", None, True)),
        (FREECELL, "2 1", Move("t2", "t1", 1, True)),
        (FREECELL, "21v3", Move("t2", "t1", 3, True)),
        (FREECELL, "２-１v10", Move("t2", "t1", 10, True)),
        (DOUBLE_FORECELL, "0f", Move("t10", "c6", None, True)),
        (CANDIKE, "21", Move("t2", "t1", None, True)),
        (CANDIKE, "w2", Move("waste", "t2", None, True)),
        (CANDIKE, "rh", Move("reserve", "f", None, True)),
        (CANDIKE, "s", Draw(True)),
    ],
)
def test_one_move_is_read_against_what_a_player_sees(rules, text, meant):
    assert read_move(rules, view(board(rules, "t2: KS QH JS")), text, auto=True) == meant


@pytest.mark.parametrize(
    "text",
    [
        "6A,6B;\r\n6H  BH\r\n",
        "Game #1\n1. 6a 2. 6b # frees the Ace\n3. 6h\n4. bh",
        write_layout(FREECELL, DEAL_1) + "\n6a 6b 6h bh",
    ],
)
def test_moves_are_read_as_people_have_them(text):
    assert write_moves(FREECELL, DEAL_1, read_solution(FREECELL, DEAL_1, text)) == "6a 6b 6h bh\n"


def test_an_illegal_move_is_named_with_its_number_and_why():
    why = r"move 3 \(12\) is not legal: the 6 of spades cannot go on the 9 of clubs"
    with pytest.raises(IllegalSolution, match=why) as raised:
        read_solution(FREECELL, DEAL_1, "6a 6b 12 6h")
    assert raised.value.number == 3
    assert raised.value.line == [Move("t6", "c1", 1), Move("t6", "c2", 1)]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("6a 6e", "move 2: there is no pile 'e'. In FreeCell, 1 to 8 are the piles, a to d"),
        ("6a hello", "move 2: 'hello' is not a move"),
        ("h1", "move 1: no card leaves a foundation"),
        ("Move 99 cards from stack 0 to stack 1", "move 1"),
        ("\n", "no moves"),
        ("1a a1 " * 2501, "at most 5,000 moves"),
        (" " * (MAX_SOLUTION + 1), "at most 200,000 characters"),
        (write_layout(FREECELL, lay_out(FREECELL, Deal(2))) + "Moves: 1a", "another layout"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_no_solution_is_refused(text, why):
    with pytest.raises(NotationError, match=why):
        read_solution(FREECELL, DEAL_1, text)


def test_a_win_may_leave_out_auto_play():
    line, position, words = Solver(FREECELL).solve(DEAL_1, 10_000).line, DEAL_1, []
    for action in line:
        words.append(write_moves(FREECELL, position, [action]).split()[0])
        position = play(FREECELL, position, action)
    read = read_solution(FREECELL, DEAL_1, " ".join(words))
    assert len(read) > len(words)
    assert is_won(FREECELL, play(FREECELL, DEAL_1, *read))


def fc_solve(rules, position, *options):
    game = ["-g", "bakers_game", "--empty-stacks-filled-by", "kings"] * (rules is BAKERS_GAME)
    layout = write_layout(rules, position).encode()
    return run(installed("fc-solve"), *game, *options, "-mi", "20000", input=layout).decode()


@pytest.mark.parametrize(
    "options", ["-m -snx", "-m -sn", "-m", "-p -t -sam", "-sam -snx", "-p -t", ""]
)
@pytest.mark.parametrize(("rules", "number"), [(FREECELL, 24), (BAKERS_GAME, 3)])
def test_whatever_fc_solve_prints_is_read_as_a_win(rules, number, options):
    start = lay_out(rules, Deal(number))
    printed = fc_solve(rules, start, *options.split())
    assert is_won(rules, play(rules, start, *read_solution(rules, start, printed)))
    if "-m" not in options.split():
        assert read_layout(rules, printed[:MAX_LAYOUT]) == start


def test_moves_are_written_as_fc_solve_writes_them():
    for number in range(1, 9):
        start = lay_out(FREECELL, Deal(number))
        printed = fc_solve(FREECELL, start, "-m", "-snx")
        theirs = [line.strip() for line in printed.split("This game")[0].splitlines()[1:]]
        ours = write_moves(FREECELL, start, read_solution(FREECELL, start, printed))
        assert ours.splitlines() == list(filter(None, theirs))


@pytest.mark.parametrize(("rules", "number"), [(FREECELL, 617), (BAKERS_GAME, 2)])
def test_fc_solve_reads_our_positions_and_we_read_its_own(rules, number):
    position = lay_out(rules, Deal(number))
    win = Solver(rules).solve(position, 50_000).line[:-1]
    for start in range(0, len(win), 8):
        position = play(rules, position, *win[start : start + 8])
        for display in ["-p", "-t"], []:
            printed = fc_solve(rules, position, "-l", "lg", *display)
            shown = read_layout(rules, printed[:MAX_LAYOUT])
            assert [shown.piles[name] for name in rules.tableau_piles] == [
                position.piles[name] for name in rules.tableau_piles
            ]
            assert shown.cards_home == position.cards_home
    assert position.cards_home > 10
    line = read_solution(rules, position, fc_solve(rules, position, "-m", "-snx"))
    assert is_won(rules, play(rules, position, *line))
