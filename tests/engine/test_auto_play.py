import pytest

from samedeal_engine.rules import (
    ATHENA,
    BAKERS_GAME,
    CANDIKE,
    DOUBLE_FORECELL,
    FREECELL,
    MUNGER,
)
from tests.engine.drawing import after, board, each, played

guarded_games = each(CANDIKE, ATHENA, MUNGER, FREECELL)


def taken(rules, start, auto=True):
    """How many cards go home after a move that has nothing to do with them."""
    start += " | t6: KC"
    return played(rules, start, "t6-t7", auto).cards_home - board(rules, start).cards_home


def test_nothing_is_taken_unless_the_action_asks_for_it():
    assert taken(FREECELL, "t1: AH", auto=False) == 0


def test_in_bakers_game_a_card_that_fits_is_always_safe():
    assert taken(BAKERS_GAME, "t1: KH QH | fh: 11") == 2
    assert taken(BAKERS_GAME, "t1: QH KH | fh: 11") == 0


@guarded_games
def test_an_ace_and_a_two_are_always_safe_but_a_three_is_not(rules):
    assert taken(rules, "t1: 3H 2H AH") == 2


@guarded_games
@pytest.mark.parametrize(
    ("start", "safe"),
    [
        ("t1: 5H | fh: 4 | fc: 4 | fs: 4", True),
        ("t1: 5H | fh: 4 | fc: 3 | fs: 4 | fd: 4", False),
        ("t1: 5H | fh: 4 | fc: 4 | fs: 3 | fd: 4", False),
        ("t1: 5S | fs: 4 | fd: 4 | fh: 4", True),
        ("t1: 5S | fs: 4 | fd: 3 | fh: 4 | fc: 4", False),
        ("t1: 5S | fs: 4 | fd: 4 | fh: 3 | fc: 4", False),
    ],
)
def test_a_higher_card_waits_for_both_foundations_of_the_other_colour(rules, start, safe):
    assert taken(rules, start) == safe


@pytest.mark.parametrize(
    ("start", "safe"),
    [
        ("t1: 2H | fh: 1 | fc: 1 | fs: 1", False),
        ("t1: KH | fh: 12 | fc: 13 | fs: 13", False),
        ("t1: AH | fh: 13 | fc: 13 | fs: 13", True),
        ("t1: AH | fh: 13 | fc: 13 | fs: 12", False),
        ("t1: 5H | fh: 17 | fc: 17 | fs: 17", True),
        ("t1: 5H | fh: 17 | fc: 16 | fs: 17", False),
    ],
)
def test_double_forecell_takes_cards_only_in_the_second_round(start, safe):
    assert taken(DOUBLE_FORECELL, start) == safe


@each(CANDIKE, MUNGER)
def test_a_drawn_card_is_taken_from_the_waste(rules):
    assert after(rules, "waste: 2H | stock: 9c ah", "draw", auto=True) == "stock: 9c | fh: 2"


def test_nothing_is_taken_from_athenas_waste():
    assert after(ATHENA, "t1: AS | stock: ah", "draw", auto=True) == "waste: AH | fs: 1"


def test_auto_play_goes_on_through_every_pile_until_nothing_is_safe():
    assert taken(CANDIKE, "t1: 3s 2H | t2: 9c 2d AD | reserve: 4s ah 2S | waste: AS") == 7
    assert taken(FREECELL, "t1: 2S | c1: 2H | c2: AH | c4: AS") == 4
