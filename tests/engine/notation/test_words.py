from random import Random

import pytest

from samedeal_engine.actions import Draw, Move, Restart, Undo
from samedeal_engine.board import Board
from samedeal_engine.cards import FACE_DOWN
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.notation import Description, describe_actions, purpose
from samedeal_engine.rules import ATHENA, CANDIKE, FREECELL, GAMES
from tests.engine.drawing import action, board, each
from tests.engine.random_play import legal, wander


def test_each_action_is_described_with_the_cards_that_moved():
    start = board(FREECELL, "t1: AC 7H 6S | t2: 8S | t3: 5D")
    actions = [Move("t1", "t2", auto=True), Undo(), Move("t3", "c"), Restart(), Move("t3", "t4")]
    group = "7 of hearts and 1 more to the 8 of spades"
    assert list(describe_actions(FREECELL, start, actions)) == [
        Description(group, ["7H", "6S"], "t1", "t2", ["AC"], undone=True),
        Description(f"Undo: {group}", ["7H", "6S"], "t2", "t1", ["AC"]),
        Description("5 of diamonds to a cell", ["5D"], "t3", "c1", undone=True),
        Description("Restart"),
        Description("5 of diamonds to an empty pile", ["5D"], "t3", "t4"),
    ]


def test_draws_are_described():
    start = board(ATHENA, "stock: as 3d 9c")
    assert list(describe_actions(ATHENA, start, [Draw(), Move("waste", "f"), Draw()])) == [
        Description("Draw the Ace of spades", ["9C", "3D", "AS"], "stock", "waste"),
        Description("Ace of spades to its foundation", ["AS"], "waste", "fs"),
        Description("Turn the waste over", [], "waste", "stock"),
    ]


@pytest.mark.parametrize(
    ("rules", "start", "step", "phrase"),
    [
        (FREECELL, "c1: 7H | t1: 8S", "c1-t1", "frees a cell"),
        (FREECELL, "t1: 7H | t2: 8S", "t1-t2", "empties a pile"),
        (FREECELL, "t1: AC 7H", "t1-c", "uncovers the Ace of clubs"),
        (FREECELL, "t1: AC 9D 7H", "t1-c", "gets closer to the Ace of clubs"),
        (FREECELL, "t1: 9D AC", "t1-f", "builds up a foundation"),
        (FREECELL, "t1: 9D 2H | t2: TS", "t1-c", "lets the 9 of diamonds move"),
        (FREECELL, "t1: 9D 2H | t2: 8S", "t1-c", "makes a place for the 8 of spades"),
        (FREECELL, "t1: 9D 2H", "t1-c", "uncovers the 9 of diamonds"),
        (CANDIKE, "t1: ac 7H | t2: 8S", "t1-t2", "turns a card up"),
        (CANDIKE, "waste: 7H | t2: 8S", "waste-t2", "brings the 7 of hearts into play"),
        (CANDIKE, "stock: ac", "draw", "turns up the next card"),
        (CANDIKE, "waste: 7H", "draw", "starts the stock again"),
    ],
)
def test_a_move_has_a_purpose(rules, start, step, phrase):
    assert purpose(rules, board(rules, start), action(step)) == phrase


@each(*GAMES.values())
def test_a_purpose_does_not_depend_on_unseen_cards(rules):
    for _, position in wander(rules, lay_out(rules, Deal(5)), Random(5), 40):
        blind = {
            name: bytes(min(card, FACE_DOWN) for card in pile)
            for name, pile in position.piles.items()
        }
        for move, _ in legal(rules, position):
            assert purpose(rules, position, move) == purpose(rules, Board(blind), move)
