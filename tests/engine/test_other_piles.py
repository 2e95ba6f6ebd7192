"""Foundations, cells, the reserve, the stock and the waste."""

import pytest

from samedeal_engine.board import redeals_left
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.rules import (
    ATHENA,
    BAKERS_GAME,
    CANDIKE,
    DOUBLE_FORECELL,
    FREECELL,
    GAMES,
    MUNGER,
)
from tests.engine.drawing import after, each, played, refusal

every_game = each(*GAMES.values())
cell_games = each(FREECELL, DOUBLE_FORECELL, BAKERS_GAME)
stock_games = each(CANDIKE, ATHENA, MUNGER)


@every_game
def test_a_foundation_takes_its_suit_from_the_ace_up(rules):
    assert after(rules, "t1: 2H AH", "t1-fh t1-f") == "fh: 2"


@every_game
def test_a_foundation_takes_nothing_else(rules):
    assert refusal(rules, "t1: AH", "t1-fd") == "that foundation takes only diamonds"
    assert refusal(rules, "t1: 2H", "t1-f") == "the foundation needs the Ace of hearts next"
    assert refusal(rules, "t1: 4H | fh: 2", "t1-f") == "the foundation needs the 3 of hearts next"
    assert refusal(rules, "t1: 2H AH", "t1-f-2") == "foundations and cells take one card at a time"


def test_a_double_forecell_foundation_starts_again_after_its_king():
    assert after(DOUBLE_FORECELL, "t1: 2S AS KS | fs: 12", "t1-f t1-f t1-f") == "fs: 15"
    assert "needs the King" in refusal(DOUBLE_FORECELL, "t1: AS | fs: 12", "t1-f")


@every_game
def test_no_card_leaves_a_foundation(rules):
    assert refusal(rules, "t1: 3S | fh: 2", "fh-t1") == "no card leaves a foundation"


@each(FREECELL, BAKERS_GAME)
def test_there_are_four_cells(rules):
    start = "t1: 9C 7C 5C 3C AC"
    assert after(rules, start, "t1-c " * 4) == "t1: 9C | c1: AC | c2: 3C | c3: 5C | c4: 7C"
    assert refusal(rules, start, "t1-c " * 5) == "no cell is free"
    assert "no pile named 'c5'" in refusal(rules, start, "t1-c5")


def test_double_forecell_has_six_cells():
    start = "t1: KC JC 9C 7C 5C 3C AC"
    assert after(DOUBLE_FORECELL, start, "t1-c " * 6).endswith("c5: 9C | c6: JC")
    assert refusal(DOUBLE_FORECELL, start, "t1-c " * 7) == "no cell is free"


@cell_games
def test_a_cell_holds_one_card(rules):
    assert refusal(rules, "t1: 8H | c2: 9S", "t1-c2") == "c2 already holds a card"
    assert "one card at a time" in refusal(rules, "t1: 9S 8H", "t1-c-2")


@cell_games
def test_a_card_in_a_cell_goes_to_a_pile_a_foundation_or_another_cell(rules):
    start = "c1: KH | c2: AS | c3: 5D"
    assert after(rules, start, "c1-t1 c2-f c3-c4") == "t1: KH | c4: 5D | fs: 1"


@stock_games
def test_a_game_with_a_stock_has_no_cells(rules):
    assert refusal(rules, "t1: 8H", "t1-c") == f"{rules.name} has no cells"


@cell_games
def test_a_game_with_cells_has_no_stock(rules):
    assert refusal(rules, "t1: 8H", "draw") == f"{rules.name} has no stock to draw from"


@each(CANDIKE, MUNGER)
def test_the_reserve_gives_its_top_card_and_shows_the_next(rules):
    start = "t1: 9S | reserve: 2c 5d as 8H"
    assert after(rules, start, "reserve-t1 reserve-f") == "t1: 9S 8H | reserve: 2c 5D | fs: 1"
    assert refusal(rules, start, "reserve-t1-2") == "only the top card of the reserve can move"


def test_athena_has_no_reserve():
    assert refusal(ATHENA, "t1: 9S", "reserve-t1") == "Athena has no pile named 'reserve'"


@stock_games
def test_the_waste_gives_only_its_top_card(rules):
    start = "t1: 8D | t2: 9C | waste: 8H 7S"
    assert after(rules, start, "waste-t1") == "t1: 8D 7S | t2: 9C | waste: 8H"
    assert "cannot go on" in refusal(rules, start, "waste-t2")
    assert refusal(rules, start, "waste-t2-2") == "only the top card of the waste can move"


@pytest.mark.parametrize("pile", ["stock", "waste", "reserve"])
def test_nothing_is_played_onto_the_stock_the_waste_or_the_reserve(pile):
    assert refusal(CANDIKE, "t1: 8H", f"t1-{pile}") == f"nothing is played onto the {pile}"


@stock_games
def test_no_card_is_played_from_the_stock(rules):
    assert refusal(rules, "stock: as", "stock-f") == "draw a card before playing it"


@each(CANDIKE, MUNGER)
def test_a_draw_turns_one_card(rules):
    assert after(rules, "stock: 4c 5c 6c", "draw") == "waste: 6C | stock: 4c 5c"


def test_a_draw_turns_three_cards_one_by_one_in_athena():
    assert after(ATHENA, "stock: 3c 4c 5c 6c", "draw") == "waste: 6C 5C 4C | stock: 3c"


@pytest.mark.parametrize("stock", ["3c 4c 5c 6c", "2c 3c 4c 5c 6c"])
def test_the_last_draw_may_be_short_and_a_redeal_keeps_the_order(stock):
    waste = " ".join(reversed(stock.upper().split()))
    assert after(ATHENA, f"stock: {stock}", "draw draw") == f"waste: {waste}"
    assert after(ATHENA, f"stock: {stock}", "draw draw draw") == f"stock: {stock}"


def test_athena_redeals_without_limit():
    board = played(ATHENA, "stock: 4c", "draw " * 600)
    assert (board.redeals_used, redeals_left(ATHENA, board)) == (300, None)


def test_candike_redeals_once():
    assert after(CANDIKE, "waste: 4C 5C", "draw") == "stock: 5c 4c"
    assert refusal(CANDIKE, "waste: 4C", "draw " * 3) == "the stock is empty and no redeal is left"


def test_munger_never_redeals():
    assert refusal(MUNGER, "waste: 4C", "draw") == "the stock is empty and no redeal is left"


@stock_games
def test_an_empty_waste_is_not_redealt(rules):
    assert refusal(rules, "t1: 4C", "draw") == "the stock and the waste are both empty"


def test_candike_after_a_second_pass_differs_only_in_its_redeal():
    dealt = lay_out(CANDIKE, Deal(number=1))
    first, second = played(CANDIKE, dealt, "draw " * 17), played(CANDIKE, dealt, "draw " * 35)
    assert first.piles == second.piles
    assert (redeals_left(CANDIKE, first), redeals_left(CANDIKE, second)) == (1, 0)
