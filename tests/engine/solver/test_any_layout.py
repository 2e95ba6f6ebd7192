"""A layout can be a position that no deal leads to, and the solver must cope with it too."""

from random import Random

from samedeal_engine.board import Board, is_won
from samedeal_engine.cards import FACE_DOWN, KING
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import play
from samedeal_engine.notation import write_layout
from samedeal_engine.rules import FOUNDATIONS, GAMES
from samedeal_engine.solver.advice import hint
from samedeal_engine.solver.solver import Solver
from tests.engine.drawing import each


def scattered(rules, chance, most_left):
    """The text of a position with uneven foundations, and the other cards anywhere."""
    piles, cards = dict.fromkeys(rules.piles, b""), []
    for suit, name in enumerate(FOUNDATIONS):
        whole = bytes(n % KING * 4 + suit for n in range(KING * rules.decks))
        home = max(rules.aces_dealt, len(whole) - chance.randint(1, most_left))
        piles[name] = whole[:home]
        cards += whole[home:]
    room = dict.fromkeys(rules.tableau_piles, KING) | dict.fromkeys(rules.cell_piles, 1)
    room |= {"reserve": rules.reserve, "stock": 8 * bool(rules.draw), "waste": 8 * bool(rules.draw)}
    for card in chance.sample(cards, len(cards)):
        open_piles = [name for name in room if len(piles.get(name, b"")) < room[name]]
        name = chance.choice(open_piles[:3] if chance.random() < 0.6 else open_piles)
        hidden = name[0] == "t" and rules.face_down_rows and piles[name] and chance.random() < 0.5
        piles[name] = bytes([card | FACE_DOWN * bool(hidden or name == "stock")]) + piles[name]
    return write_layout(rules, Board(piles, chance.randint(0, rules.redeals or 0)))


@each(*GAMES.values())
def test_a_win_that_the_solver_finds_is_legal(rules):
    chance, wins = Random(1), 0
    for most_left in [1, 2, 4, 8, 26] * 6:
        start = lay_out(rules, Deal(layout=scattered(rules, chance, most_left)))
        outcome = Solver(rules).solve(start, 500)
        assert is_won(rules, play(rules, start, *outcome.line)) == (outcome.verdict == "winnable")
        wins += outcome.verdict == "winnable"
    assert wins >= 10


@each(*GAMES.values())
def test_a_hint_is_given_where_auto_play_alone_would_win(rules):
    deal = Deal(layout=scattered(rules, Random(2), 1))
    given = hint(rules, deal, [])
    assert given.verdict == "winnable"
    assert play(rules, lay_out(rules, deal), given.action) != lay_out(rules, deal)
