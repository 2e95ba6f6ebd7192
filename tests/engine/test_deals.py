from hashlib import sha256

import msgspec
import pytest

from samedeal_engine.board import is_won
from samedeal_engine.cards import NAMES
from samedeal_engine.deals import Deal, commitment, lay_out
from samedeal_engine.rules import GAMES, Rules
from samedeal_engine.view import view
from tests.engine.drawing import drawn, played, recorded

SEED = "0123456789abcdef" * 2


def label(case):
    return f"{case['game']}-{str(*case['deal'].values())[:10]}"


@pytest.mark.parametrize("case", recorded("deals"), ids=label)
def test_a_deal_is_laid_out_as_recorded(case):
    board = lay_out(GAMES[case["game"]], Deal(**case["deal"]))
    assert {name: drawn(pile) for name, pile in board.piles.items()} == case["piles"]


@pytest.mark.parametrize("case", recorded("wins"), ids=label)
def test_a_recorded_line_wins_with_its_last_move(case):
    rules = GAMES[case["game"]]
    all_but_last, last = case["line"].rsplit(maxsplit=1)
    nearly = played(rules, lay_out(rules, Deal(**case["deal"])), all_but_last)
    assert not is_won(rules, nearly)
    assert is_won(rules, played(rules, nearly, last))


@pytest.mark.parametrize("fields", [{"number": 1}, {"number": 2**33 - 1}, {"seed": SEED}])
def test_a_deal_is_a_number_or_a_seed(fields):
    assert msgspec.to_builtins(msgspec.convert(fields, Deal)) == fields


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"number": 0},
        {"number": 2**33},
        {"number": 1, "seed": SEED},
        {"seed": SEED[1:]},
        {"seed": SEED + "\n"},
        {"seed": "g" * 32},
    ],
)
def test_anything_else_is_not_a_deal(fields):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(fields, Deal)


def test_the_commitment_hashes_game_and_seed():
    assert commitment("athena", SEED) == sha256(b"athena:" + SEED.encode()).hexdigest()


@pytest.mark.parametrize(("number", "card"), [(2**31, "QH"), (2**32, "TS")])
def test_each_range_of_numbers_begins_where_the_rules_say(number, card):
    """The first roll is 32806 for 2^31, and 38 + 1 for 2^32."""
    assert NAMES[lay_out(GAMES["freecell"], Deal(number)).piles["t1"][0]] == card


def test_a_new_row_can_deal_piles_of_uneven_depth_face_down():
    sizes, rows = tuple(range(1, 8)), tuple(range(7))
    klondike = Rules(id="klondike", name="Klondike", tableau=sizes, face_down_rows=rows, draw=1)
    seen = view(lay_out(klondike, Deal(seed=SEED)))
    assert [seen[pile].count("??") for pile in klondike.tableau_piles] == list(rows)


def test_a_new_row_can_fill_only_some_of_its_cells():
    eight_off = Rules(id="eight-off", name="Eight Off", tableau=(6,) * 8, cells=8, cells_dealt=True)
    piles = lay_out(eight_off, Deal(seed=SEED)).piles
    assert [len(piles[cell]) for cell in eight_off.cell_piles] == [1] * 4 + [0] * 4
