"""What holds after any actions at all, tried on seeded random games."""

from collections import Counter
from functools import cache
from itertools import pairwise, product
from random import Random

from samedeal_engine.actions import Draw, IllegalMove, Move, Undo
from samedeal_engine.board import Board
from samedeal_engine.cards import FACE_DOWN
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import play
from samedeal_engine.rules import ATHENA, CANDIKE, GAMES, MUNGER
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.view import diff, view
from tests.engine.drawing import action, board, each, recorded
from tests.engine.random_play import wander

every_game = each(*GAMES.values())
face_down_games = each(CANDIKE, ATHENA, MUNGER)


@cache
def games(rules):
    """Actions and boards: recorded wins cut short and played on at random, to reach every stage."""
    chance, found = Random(1), []
    for win, tenths in product(recorded("wins"), (0, 3, 6, 9)):
        if win["game"] == rules.id:
            line = win["line"].split()
            actions = [action(step) for step in line[: len(line) * tenths // 10]]
            boards = [lay_out(rules, Deal(**win["deal"]))]
            for step in actions:
                boards.append(play(rules, boards[-1], step))
            for step, reached in wander(rules, boards[-1], chance, 60):
                actions.append(step)
                boards.append(reached)
            found.append((actions, boards))
    return found


def every_board(rules):
    return [reached for _, boards in games(rules) for reached in boards]


def with_unseen_cards_shuffled(original, chance):
    unseen = [card for pile in original.piles.values() for card in pile if card & FACE_DOWN]
    chance.shuffle(unseen)
    piles = {
        name: bytes(unseen.pop() if card & FACE_DOWN else card for card in pile)
        for name, pile in original.piles.items()
    }
    return Board(piles, original.redeals_used)


def refusal_of(rules, start, step):
    try:
        play(rules, start, step)
    except IllegalMove as refused:
        return str(refused)
    return None


@every_game
def test_no_card_is_lost_or_doubled(rules):
    deck = Counter(list(range(52)) * rules.decks)
    for reached in every_board(rules):
        assert Counter(card & ~FACE_DOWN for card in b"".join(reached.piles.values())) == deck


@every_game
def test_a_card_that_can_be_played_is_face_up_and_the_stock_is_face_down(rules):
    for reached in every_board(rules):
        seen = view(reached)
        assert all(seen[name][-1:] != ["??"] for name in rules.sources)
        assert set(seen.get("stock", ())) <= {"??"}


@every_game
def test_undo_restores_each_earlier_board_exactly(rules):
    for actions, boards in games(rules):
        game = Solitaire(rules, boards[0])
        for step in actions:
            game.apply(step)
        for earlier in reversed(boards[:-1]):
            game.apply(Undo())
            assert game.board == earlier
        assert not game.can_undo


@every_game
def test_diffs_rebuild_the_view_through_moves_undos_and_a_restart(rules):
    for _, boards in games(rules):
        shown = view(boards[0])
        for before, after in pairwise([*boards, *reversed(boards), boards[-1], boards[0]]):
            for change in diff(before, after):
                shown[change.pile][change.keep :] = change.add
            assert shown == view(after)


@face_down_games
def test_a_view_never_depends_on_unseen_cards(rules):
    chance = Random(2)
    for reached in every_board(rules):
        assert view(with_unseen_cards_shuffled(reached, chance)) == view(reached)


@face_down_games
def test_a_diff_never_depends_on_unseen_cards(rules):
    chance = Random(3)
    for before, after in pairwise(every_board(rules)):
        shuffled = (with_unseen_cards_shuffled(one, chance) for one in (before, after))
        assert diff(*shuffled) == diff(before, after)


@face_down_games
def test_a_refusal_never_depends_on_unseen_cards(rules):
    chance, names = Random(4), (*rules.piles, "f", "c")
    moves = [Move(*move) for move in product(names, names, (None, 1, 2, 3, 4))]
    for reached in every_board(rules):
        shuffled = with_unseen_cards_shuffled(reached, chance)
        for step in [Draw(), *chance.sample(moves, 20)]:
            assert refusal_of(rules, shuffled, step) == refusal_of(rules, reached, step)


@every_game
def test_a_move_without_a_count_carries_the_longest_group_that_may_go(rules):
    for reached in Random(5).sample(every_board(rules), 25):
        for source, target in product(rules.sources, rules.tableau_piles):
            moves = [Move(source, target, count) for count in range(1, 14)]
            allowed = [move for move in moves if not refusal_of(rules, reached, move)]
            uncounted = Move(source, target)
            if allowed:
                assert play(rules, reached, uncounted) == play(rules, reached, allowed[-1])
            else:
                assert refusal_of(rules, reached, uncounted)


def test_a_view_blanks_face_down_cards():
    seen = view(board(CANDIKE, "t1: 2c 5H kd 7S | stock: as"))
    assert (seen["t1"], seen["stock"], seen["waste"]) == (["??", "5H", "??", "7S"], ["??"], [])
