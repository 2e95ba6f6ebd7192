"""The columns of the rules table that concern the tableau: building, empty piles and groups."""

import pytest

from samedeal_engine.rules import (
    ATHENA,
    BAKERS_GAME,
    CANDIKE,
    DOUBLE_FORECELL,
    FREECELL,
    GAMES,
    MUNGER,
)
from tests.engine.drawing import after, drawn, each, played, refusal

every_game = each(*GAMES.values())
face_down_games = each(CANDIKE, ATHENA, MUNGER)
alternating_games = each(CANDIKE, ATHENA, MUNGER, FREECELL, DOUBLE_FORECELL)
king_games = each(CANDIKE, ATHENA, MUNGER, DOUBLE_FORECELL, BAKERS_GAME)

ONE_CELL_AND_ONE_PILE = """
    t1: TH 9S 8H 7S 6H 5S
    t2: 9C
    t3: TD
    t4: KC
    t5: KD
    t6: KH
    t7: KS
    c1: 2C | c2: 2D | c3: 2H
"""


@alternating_games
def test_piles_build_down_in_alternate_colours(rules):
    assert after(rules, "t1: 8H | t2: 9S | t3: 7C", "t1-t2 t3-t2") == "t2: 9S 8H 7C"


@alternating_games
@pytest.mark.parametrize("below", ["9H", "9D", "TS", "8S", "7S"])
def test_the_same_colour_or_another_rank_does_not_build(rules, below):
    assert refusal(rules, f"t1: 8H | t2: {below}", "t1-t2").endswith("in alternate colours")


def test_bakers_game_builds_down_in_suit():
    assert after(BAKERS_GAME, "t1: 8H | t2: 9H", "t1-t2") == "t2: 9H 8H"


@pytest.mark.parametrize("below", ["9S", "9D", "TH", "7H"])
def test_bakers_game_builds_on_nothing_else(below):
    assert refusal(BAKERS_GAME, f"t1: 8H | t2: {below}", "t1-t2").endswith("build down in suit")


def test_a_refusal_names_both_cards():
    assert refusal(FREECELL, "t1: TH | t2: JD", "t1-t2") == (
        "the 10 of hearts cannot go on the Jack of diamonds: piles build down in alternate colours"
    )


@every_game
@pytest.mark.parametrize("ace", ["AH", "AS"])
def test_sequences_do_not_wrap_from_ace_to_king(rules, ace):
    assert "cannot go on" in refusal(rules, f"t1: KH | t2: {ace}", "t1-t2")


@every_game
def test_an_empty_pile_takes_a_king(rules):
    assert after(rules, "t1: 3C KH", "t1-t2") == "t1: 3C | t2: KH"


@king_games
@pytest.mark.parametrize("step", ["t1-t2", "t1-t2-1"])
def test_an_empty_pile_takes_nothing_but_a_king(rules, step):
    assert refusal(rules, "t1: 3C QH", step) == "only a King can go on an empty pile"


def test_an_empty_pile_takes_any_card_in_freecell():
    assert after(FREECELL, "t1: 3C 5H", "t1-t2") == "t1: 3C | t2: 5H"


@face_down_games
def test_a_group_of_any_length_moves(rules):
    run = "KS QH JS TH 9S 8H 7S 6H 5S 4H 3S 2H AS"
    assert after(rules, f"t1: 5c {run}", "t1-t2") == f"t1: 5C | t2: {run}"


@alternating_games
def test_without_a_count_the_part_of_a_sequence_that_fits_moves(rules):
    assert after(rules, "t1: 9S 8H 7S | t2: 9C", "t1-t2") == "t1: 9S | t2: 9C 8H 7S"


@alternating_games
def test_a_group_must_be_in_sequence(rules):
    assert refusal(rules, "t1: 8H 7D | t2: 9C", "t1-t2-2") == "those 2 cards are not in sequence"
    assert "cannot go on" in refusal(rules, "t1: 8H 7D | t2: 9C", "t1-t2")


@face_down_games
@pytest.mark.parametrize("step", ["t1-t2", "t1-t2-2", "t1-t2-3", "t1-t3", "t1-t3-2"])
def test_a_group_with_a_face_down_card_is_refused_in_the_same_words_whatever_it_is(rules, step):
    starts = [f"t1: 9S {hidden} 7S | t2: 9C" for hidden in ("8h", "8c", "kd", "2s")]
    assert len({refusal(rules, start, step) for start in starts}) == 1


@face_down_games
def test_a_face_down_card_turns_up_when_it_becomes_the_top(rules):
    assert after(rules, "t1: 2c 5H kd 7S | t2: 8D", "t1-t2") == "t1: 2c 5H KD | t2: 8D 7S"


@every_game
def test_a_card_cannot_move_onto_its_own_pile(rules):
    assert refusal(rules, "t1: 8h 7S", "t1-t1") == "the card is already on that pile"


def test_with_one_cell_and_one_pile_four_cards_move_onto_a_card():
    board = played(FREECELL, ONE_CELL_AND_ONE_PILE, "t1-t2")
    assert drawn(board.piles["t2"]) == "9C 8H 7S 6H 5S"


@pytest.mark.parametrize("step", ["t1-t3", "t1-t3-5"])
def test_with_one_cell_and_one_pile_five_cards_do_not(step):
    assert refusal(FREECELL, ONE_CELL_AND_ONE_PILE, step) == (
        "only 4 cards can move with 1 free cell and 1 empty pile"
    )


@pytest.mark.parametrize("step", ["t1-t8", "t1-t8-2"])
def test_with_one_cell_two_cards_move_into_the_empty_pile(step):
    assert drawn(played(FREECELL, ONE_CELL_AND_ONE_PILE, step).piles["t8"]) == "6H 5S"


def test_with_one_cell_three_cards_do_not_move_into_the_empty_pile():
    assert refusal(FREECELL, ONE_CELL_AND_ONE_PILE, "t1-t8-3") == (
        "only 2 cards can move with 1 free cell (the pile they go to does not count)"
    )


def test_each_empty_pile_doubles_the_group():
    start = "t1: 9S 8H 7S 6H 5S | t2: 9C | t3: TD | t4: KC | t5: KD | t6: KH"
    start += " | c1: 2C | c2: 2D | c3: 2H | c4: 2S"
    assert drawn(played(FREECELL, start, "t1-t2").piles["t2"]) == "9C 8H 7S 6H 5S"
    assert refusal(FREECELL, start, "t1-t3") == (
        "only 4 cards can move with no free cells and 2 empty piles"
    )


def test_double_forecell_moves_one_card_more_than_its_free_cells_and_empty_piles_do_not_help():
    start = "t1: 9S 8H 7S | t2: 9C | t3: TD | c1: 2C | c2: 2C | c3: 2D | c4: 2D | c5: 2H"
    assert drawn(played(DOUBLE_FORECELL, start, "t1-t2").piles["t2"]) == "9C 8H 7S"
    assert refusal(DOUBLE_FORECELL, start, "t1-t3") == "only 2 cards can move with 1 free cell"


@pytest.mark.parametrize("step", ["t1-t2", "t1-t2-2"])
def test_bakers_game_moves_no_group(step):
    assert refusal(BAKERS_GAME, "t1: 8H 7H | t2: 9H", step) == (
        "cards move one at a time in Baker's Game"
    )


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("t3-t1", "t3 is empty"),
        ("t1-t2-0", "a move carries at least one card"),
        ("t1-t2-3", "t1 holds only 2 cards"),
        ("t9-t1", "FreeCell has no pile named 't9'"),
        ("t1-waste", "FreeCell has no pile named 'waste'"),
    ],
)
def test_a_move_that_makes_no_sense_is_refused_with_the_cause(step, reason):
    assert refusal(FREECELL, "t1: 8H 7S | t2: 9C", step) == reason
