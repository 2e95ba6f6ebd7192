import json

import msgspec
import pytest
from click.testing import CliRunner

from samedeal_engine.deals import Deal
from samedeal_engine.rules import GAMES
from samedeal_engine.view import view
from samedeal_server.cli.main import main
from samedeal_server.features.replays.rules import Replay, Run
from samedeal_server.race.config import MAX_MOVES, AssignedDeal, RaceConfig
from samedeal_server.race.messages import ActionRequest
from samedeal_server.race.race import Race
from samedeal_server.race.record import unpack_record
from samedeal_server.race.seat import Player, Seat
from samedeal_server.race.views import race_view
from tests.support.lines import winning_line

RESTART = {"type": "restart"}


def saved_race(game="freecell", *, picked=True, second=None):
    """North wins, East plays a little and resigns, and South lets the time run out."""
    deal, line = winning_line(game)
    config = RaceConfig(kind="friendly", game=game, host="North", seats=3, time_limit=1200)
    race = Race(id=1, code="ACDFHJ", config=config, due_ms=0)
    for number, name in enumerate(["North", "East", "South"]):
        race.seats[name] = Seat(number, Player(name, name))
    race.start(AssignedDeal(Deal(**deal), 1 if picked else None, fresh=picked), 0)
    race.advance(0)
    for name, messages in (("North", line), ("East", second or [*line[:5], {"type": "undo"}])):
        for seq, message in enumerate(messages, 1):
            request = msgspec.convert({"seq": seq, **message}, ActionRequest)
            race.act(race.seats[name], request, seq * 200)
    if not race.seats["East"].has_ended:
        race.resign(race.seats["East"], 9000)
    race.advance(race.due_ms)
    runs = [Run(id_, id_, list(unpack_record(seat.record))) for id_, seat in race.seats.items()]
    return json.loads(msgspec.json.encode(Replay(race_view(race), view(race.dealt), runs)))


def verdict(saved):
    saved = saved if isinstance(saved, bytes) else json.dumps(saved)
    result = CliRunner().invoke(main, ["verify", "-"], input=saved, catch_exceptions=False)
    assert result.exit_code == (0 if result.output.startswith("Valid") else 1)
    return result.output


def changed(saved, path, value):
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    part = saved
    for step in steps:
        part = part[step]
    part[last] = value
    return saved


@pytest.mark.parametrize("game", GAMES)
def test_an_honest_replay_is_valid_and_its_commitment_is_shown(game):
    saved = saved_race(game)
    assert verdict(saved).startswith("Valid")
    assert saved["race"]["commitment"] in verdict(saved)


def test_a_chosen_deal_is_said_to_have_no_commitment():
    assert "no commitment to check" in verdict(saved_race(picked=False))


@pytest.mark.parametrize(
    ("path", "value", "fault"),
    [
        ("race.deal", {"seed": "0" * 32}, "does not match the commitment"),
        ("race.deal", {"number": 1}, "does not match the commitment"),
        ("race.deal", None, "deal is not given"),
        ("race.commitment", None, "ranked, but has no commitment"),
        ("race.game", "bakers-game", "does not match the commitment"),
        ("race.game", "chess", "no game 'chess'"),
        ("race.status", "running", "not finished"),
        ("race.seats", 2, "cannot have had 3 players"),
        ("race.time_limit", 1, "action 5 of 'North' is at 1000 ms, when time was up"),
        ("race.time_limit", 10**12, "no race has a time limit"),
        ("board.t1.0", "??", "the board is not"),
        ("players.2.player", "West", "not those in the standings"),
        ("players.0.name", "West", "the name 'North'"),
        ("players.0.actions.0.at_ms", -1, "action 1 of 'North' is at -1 ms"),
        ("players.0.actions.2.at_ms", 399, "but the clock was at 400 ms"),
        ("players.0.actions.0.score", 40, "on the foundations, not 40"),
        ("players.1.actions.0.action", {"type": "undo"}, "1 of 'East' is not allowed: there is no"),
        ("players.1.actions.0.action.count", 10**30, "not allowed"),
        ("players.1.actions.0.at_ms", "soon", "$.players[1].actions[0].at_ms"),
        ("players.0.actions", [], "the state 'won'"),
        ("race.standings.0.time_ms", 5, "the time_ms 5"),
        ("race.standings.0.state", "resigned", "the state 'resigned'"),
        ("race.standings.1.state", "won", "the state 'won'"),
        ("race.standings.1.place", 1, "'East' the place 1, but the actions give 2"),
        ("race.standings.1.score", 51, "the score 51"),
        ("race.standings.1.moves", 1, "the moves 1"),
    ],
)
def test_a_changed_replay_is_told_its_fault(path, value, fault):
    assert fault in verdict(changed(saved_race(), path, value))


def test_nothing_follows_a_win():
    saved = saved_race()
    saved["players"][0]["actions"].append({"at_ms": 900_000, "score": 0, "action": RESTART})
    assert "their game was over" in verdict(saved)


def test_in_a_rated_race_no_action_comes_a_minute_after_the_first_win():
    saved = saved_race()
    last_call_ms = saved["race"]["standings"][0]["time_ms"] + 60_000
    saved["players"].reverse()
    saved["players"][1]["actions"][-1]["at_ms"] = last_call_ms
    assert verdict(saved).startswith("Valid")
    assert "when time was up" in verdict(changed(saved, "race.rated", True))
    saved["players"][1]["actions"][-1]["at_ms"] = last_call_ms - 1
    assert verdict(saved).startswith("Valid")


@pytest.mark.parametrize(("field", "value"), [("last_call", 600), ("house_rules", {"auto": False})])
def test_a_rated_race_cannot_state_rules_of_its_own(field, value):
    saved = changed(changed(saved_race(), "race.rated", True), f"race.{field}", value)
    assert "does not have the rules of a quick match" in verdict(saved)


def test_the_rules_that_a_replay_was_judged_by_are_shown():
    saved = changed(saved_race(), "race.house_rules", {"restart": False})
    shown = verdict(changed(saved, "race.last_call", 1200))
    assert "It was played with no restart, a last call of 1200 s." in shown


def test_standings_must_be_in_order_and_list_nobody_twice():
    saved = saved_race()
    saved["race"]["standings"].reverse()
    assert "not in the order" in verdict(saved)
    saved["race"]["standings"] *= 2
    saved["players"] *= 2
    assert "listed twice" in verdict(saved)


def test_a_game_that_ran_out_of_moves_is_valid_but_was_not_resigned():
    saved = saved_race(second=[RESTART] * MAX_MOVES)
    assert verdict(saved).startswith("Valid")
    assert "the state" in verdict(changed(saved, "race.standings.1.state", "resigned"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding, tmp_path):
    path = tmp_path / "replay.json"
    path.write_text(json.dumps(saved_race(), indent=2), encoding, newline="\r\n")
    assert CliRunner().invoke(main, ["verify", str(path)]).output == verdict(saved_race())


@pytest.mark.parametrize(
    ("saved", "fault"),
    [
        (b"", "not JSON"),
        (b"\xff\xff\xff", "not JSON"),
        pytest.param(b"[" * 100_000, "not JSON", id="nested"),
        (b"[]", "not a replay"),
        (b'{"code": "sealed", "message": "this deal is sealed"}', "refusal, not a replay: 'this"),
        (b'{"player": "a", "steps": []}', "one player's steps"),
    ],
)
def test_another_kind_of_file_is_named_for_what_it_is(saved, fault):
    assert fault in verdict(saved)


@pytest.mark.parametrize("text", ["\x1b[2J", "\ud800"], ids=["escape", "surrogate"])
@pytest.mark.parametrize(
    "path",
    [
        "race.code",
        "race.game",
        "race.status",
        "race.commitment",
        "race.deal.seed",
        "players.0.name",
        "players.0.actions.0.action.from",
        "players.0.actions.0.action.to",
        "players.0.actions.0.action.type",
    ],
)
def test_text_from_the_file_cannot_drive_the_terminal(path, text):
    assert verdict(changed(saved_race(), path, text)).replace("\n", "").isprintable()
