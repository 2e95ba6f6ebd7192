from itertools import count

import pytest

from bench.fair_play.__main__ import outcomes
from bench.fair_play.players import Players
from samedeal_engine.deals import Deal
from samedeal_engine.rules import FREECELL
from samedeal_engine.solver.proof import prove
from samedeal_server.features.deals.solver_likeness import fc_solve_win
from samedeal_server.features.evidence.rules import EarlierAttempt, sign_of_scouting, signs_of_play
from tests.support.programs import installed


@pytest.fixture(scope="module")
def proven():
    return next(filter(None, (prove(FREECELL, f"{number:032x}") for number in count())))


def test_simulated_cheats_are_caught_and_ordinary_players_are_left_alone(proven):
    installed("fc-solve")
    players = Players(proven)
    cheats = {attempt.kind: attempt for attempt in players.cheats()}
    for solver in "`fc-solve`", "Samedeal's solver":
        found = [set(outcomes(proven, each)) for kind, each in cheats.items() if solver in kind]
        assert ["Flagged" in columns for columns in found] == [True] * 4
        assert ["Off the board" in columns for columns in found] == [True, False, False, False]
    for kind, codes in [
        ("slowly and evenly", ["steady_timing", "no_pauses"]),
        ("slowly with random waits", ["flat_timing", "no_pauses"]),
    ]:
        signs = signs_of_play(cheats[f"`fc-solve`, {kind}"].record, {}, could_undo=False)
        assert [sign.code for sign in signs] == codes
    ordinary = [each for each in players.honest() if each.kind.startswith(("Slow", "Average"))]
    assert [list(outcomes(proven, each)) for each in ordinary] == [[]] * 7


def test_a_server_without_fc_solve_does_without_its_win(proven, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert fc_solve_win.__wrapped__(FREECELL, Deal(seed=proven.seed)) == ()


@pytest.mark.parametrize(
    ("same_browser", "won", "neighbours", "weight"),
    [(True, False, 1, 3), (True, True, 1, 2), (False, True, 1, 1), (False, False, 29, 0)],
)
def test_a_scout_weighs_more_in_the_same_browser_and_nothing_in_a_class(
    same_browser, won, neighbours, weight
):
    sign, _ = sign_of_scouting([EarlierAttempt("CODE", "id", same_browser, won)], neighbours)
    assert sign.weight == weight
