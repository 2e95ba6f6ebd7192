from functools import cache
from itertools import count, islice, zip_longest
from random import Random

import msgspec

from samedeal_engine.board import Board, is_won
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import play
from samedeal_engine.rules import BAKERS_GAME, CANDIKE, GAMES, MUNGER
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.solver import blind_player
from samedeal_engine.solver.proof import GRADES, ProvenDeal, prove
from samedeal_engine.solver.solver import Solver
from samedeal_engine.view import view
from tests.engine.drawing import each

every_game = each(*GAMES.values())


def seed(number):
    return f"{number:032x}"


@cache
def first_proven(rules):
    return list(islice(filter(None, (prove(rules, seed(n)) for n in count())), 12))


@every_game
def test_a_proven_deals_line_wins_it(rules):
    for proven in first_proven(rules):
        game = Solitaire(GAMES[proven.game], lay_out(rules, Deal(seed=proven.seed)))
        for action in proven.line:
            game.apply(action)
        assert is_won(rules, game.board)
        assert len(proven.line) < 4 * rules.cards


@every_game
def test_every_grade_comes_up_within_a_dozen_deals(rules):
    assert {proven.grade for proven in first_proven(rules)} == set(GRADES)


@every_game
def test_a_seed_always_gets_the_same_line_and_grade(rules):
    proven = first_proven(rules)[0]
    assert prove(rules, proven.seed) == proven


def test_a_proven_deal_survives_encoding():
    proven = first_proven(CANDIKE)[0]
    assert msgspec.json.decode(msgspec.json.encode(proven), type=ProvenDeal) == proven


def test_a_lost_deal_is_not_proven():
    seeds = [seed(number) for number in range(10)]
    boards = {one: lay_out(BAKERS_GAME, Deal(seed=one)) for one in seeds}
    lost = [one for one in seeds if Solver(BAKERS_GAME).solve(boards[one], 5000).verdict == "lost"]
    assert lost
    assert not any(prove(BAKERS_GAME, one) for one in lost)


def test_a_deal_that_only_the_solver_wins_is_passed_over():
    seeds = [seed(number) for number in range(20)]
    boards = [lay_out(MUNGER, Deal(seed=one)) for one in seeds if not prove(MUNGER, one)]
    assert any(Solver(MUNGER).solve(board, 2000).verdict == "winnable" for board in boards)


@each(*(rules for rules in GAMES.values() if rules.draw))
def test_the_blind_player_acts_alike_on_deals_that_have_looked_alike_so_far(rules):
    for number in range(1, 30):
        dealt = lay_out(rules, Deal(number=number))
        *_, left, right = rules.tableau_piles
        first, second = dealt.piles[left], dealt.piles[right]
        swapped = Board(dealt.piles | {left: second[:1] + first[1:], right: first[:1] + second[1:]})
        lines = [blind_player.try_to_win(rules, board, Random(1)) for board in (dealt, swapped)]
        for action, other in zip_longest(lines[0].actions, lines[1].actions):
            if view(dealt) != view(swapped):
                break
            assert action == other
            dealt, swapped = play(rules, dealt, action), play(rules, swapped, action)
