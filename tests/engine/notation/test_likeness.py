from random import Random

from samedeal_engine.board import Board
from samedeal_engine.cards import FACE_DOWN
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import play
from samedeal_engine.notation import matches_deal
from samedeal_engine.rules import CANDIKE, GAMES
from tests.engine.drawing import each
from tests.engine.random_play import legal


def disguised(rules, position, chance):
    """The position with its piles in another order and its suits swapped."""
    suits, piles = chance.sample(range(4), 4), dict(position.piles)
    order = chance.sample(rules.tableau_piles, len(rules.tableau))
    piles |= {
        name: position.piles[old] for name, old in zip(rules.tableau_piles, order, strict=True)
    }
    return Board({name: bytes(c - c % 4 + suits[c % 4] for c in piles[name]) for name in piles})


@each(*GAMES.values())
def test_a_deal_is_recognised_in_disguise_and_after_a_few_moves(rules):
    for number in range(1, 16):
        chance = Random(number)
        position = dealt = lay_out(rules, Deal(number))
        for _ in range(5 if rules.draw else 15):
            assert matches_deal(disguised(rules, position, chance), dealt)
            if options := [action for action, _ in legal(rules, position)]:
                position = play(rules, position, chance.choice(options))


@each(*GAMES.values())
def test_unrelated_deals_do_not_match(rules):
    deals = [lay_out(rules, Deal(seed=f"{number:032x}")) for number in range(12)]
    assert [sum(matches_deal(one, other) for other in deals) for one in deals] == [1] * 12


def test_the_answer_tells_nothing_of_face_down_cards():
    dealt, other = (lay_out(CANDIKE, Deal(number)) for number in (1, 2))

    def mixed(face_up, face_down):
        return Board(
            {
                name: bytes(
                    down if down & FACE_DOWN else up
                    for up, down in zip(face_up.piles[name], face_down.piles[name], strict=True)
                )
                for name in CANDIKE.piles
            }
        )

    assert matches_deal(mixed(dealt, other), dealt)
    assert not matches_deal(mixed(other, dealt), dealt)
