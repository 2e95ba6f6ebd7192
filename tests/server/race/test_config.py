"""A race is played by the kind, the last call and the house rules in its config."""

from typing import get_args

import pytest

from samedeal_server.race.config import HouseRules
from samedeal_server.race.kinds import KINDS, RaceKind
from samedeal_server.race.rematch import rematch_config
from tests.server.race.races import HOST, LINE, NORTH, act, play, refusal, started_race


def running_race(**rules):
    return started_race(HOST, NORTH, time_limit=600, **rules)


def test_every_kind_has_a_row():
    assert set(KINDS) == set(get_args(RaceKind))


@pytest.mark.parametrize(
    ("kind", "last_call", "ends_ms"),
    [("friendly", None, 600_000), ("friendly", 10, 11_000), ("quick_match", None, 61_000)],
)
def test_the_first_win_leaves_the_last_call_of_the_race_or_else_of_its_kind(
    kind, last_call, ends_ms
):
    race = running_race(kind=kind, last_call=last_call)
    play(race, HOST, LINE, 1000)
    assert race.ends_ms == race.due_ms == ends_ms


@pytest.mark.parametrize(("forbidden", "allowed"), [("undo", "restart"), ("restart", "undo")])
def test_a_forbidden_action_is_refused_and_leaves_no_trace(forbidden, allowed):
    race = running_race(house_rules=HouseRules(**{forbidden: False}))
    act(race, HOST, LINE[0])
    assert refusal(act, race, HOST, {"type": forbidden}) == "house_rule"
    assert act(race, HOST, {"type": allowed}).seq == 2


def test_a_forbidden_auto_is_ignored():
    strict, plain = running_race(house_rules=HouseRules(auto=False)), running_race()
    play(strict, HOST, [action | {"auto": True} for action in LINE])
    play(plain, HOST, LINE)
    assert strict.seat_of(HOST).record == plain.seat_of(HOST).record


@pytest.mark.parametrize(
    ("kind", "last_call", "then"), [("friendly", 10, 10), ("quick_match", None, None)]
)
def test_a_rematch_is_friendly_and_inherits_all_but_a_quick_matchs_last_call(kind, last_call, then):
    rules = HouseRules(undo=False)
    race = running_race(kind=kind, last_call=last_call, house_rules=rules)
    play(race, HOST, LINE, 1000)
    config = rematch_config(race, HOST)
    assert (config.kind, config.last_call, config.house_rules) == ("friendly", then, rules)
