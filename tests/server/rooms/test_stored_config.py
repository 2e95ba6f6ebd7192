"""A race keeps the rules that it was made with."""

import json

import pytest

from samedeal_server.features.replays.verify import InvalidReplay, read_replay, verify
from tests.support.lines import winning_line

DEAL, LINE = winning_line("freecell")


async def test_its_rules_outlast_a_restart_and_its_replay_is_judged_by_them(still):
    north, south = await still.guest("North"), await still.guest("South")
    rules = {"last_call": 10, "house_rules": {"restart": False}}
    code = await still.new_race(north, seats=2, deal=DEAL, **rules)
    await still.restart()

    winner, other = await still.start(code, north, south)
    assert (await other.act({"type": "restart"}))["code"] == "house_rule"
    await winner.play(LINE)
    still.clock.advance(9)
    await other.play([LINE[0], {"type": "undo"}])
    still.clock.advance(1)
    assert (await other.finished())["standings"][1]["state"] == "timed_out"

    saved = await still.get(f"/api/races/{code}/replay")
    verify(read_replay(json.dumps(saved).encode()))
    for stricter, why in [
        ({"last_call": 9}, "when time was up"),
        ({"house_rules": {"undo": False}}, "played without undo"),
    ]:
        with pytest.raises(InvalidReplay, match=why):
            verify(read_replay(json.dumps(saved | {"race": saved["race"] | stricter}).encode()))
