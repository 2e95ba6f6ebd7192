"""Races on a pasted layout, and practice from a position of another game."""

import json

import pytest

from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.notation.layouts import write_layout
from samedeal_engine.rules import GAMES
from samedeal_server.features.replays.verify import InvalidReplay, read_replay, verify
from tests.support.features.daily import attempt
from tests.support.features.people import new_club, new_event, start_deal
from tests.support.lines import winning_line
from tests.support.wire import eventually

DEAL, LINE = winning_line("freecell")


def layout_of(game, number):
    return write_layout(GAMES[game], lay_out(GAMES[game], Deal(number)))


def retyped(board):
    """The piles in another order, with the red suits swapped."""
    piles = [" ".join(board[f"t{number}"]) for number in (4, 3, 2, 1, 8, 7, 6, 5)]
    return "\r\n".join(piles).translate(str.maketrans("HD", "DH")).lower()


async def create(server, guest, **body):
    return await server.request("POST", "/api/races", body, by=guest)


@pytest.mark.parametrize(
    ("game", "action"),
    [("freecell", {"type": "move", "from": "t1", "to": "c"}), ("candike", {"type": "draw"})],
)
async def test_a_race_on_a_layout_is_unranked_and_its_replay_verifies(still, game, action):
    layout = layout_of(game, 24)
    guest = await still.guest()
    code = await still.new_race(guest, game, seats=1, deal={"layout": f"\n{layout}  \r\n"})
    await still.restart()
    (player,) = await still.start(code, guest)
    await player.play([action])
    await player.tell("resign")
    race = await player.finished()
    assert (race["deal"], race["ranked"]) == ({"layout": layout}, False)
    [result] = (await still.get(f"/api/players/{guest.id}/results"))["results"]
    [exported] = (await still.get("/api/me/export", by=guest))["games"]
    assert result["deal"] == exported["deal"] == race["deal"]

    saved = await still.get(f"/api/races/{code}/replay")
    verify(read_replay(json.dumps(saved).encode()))
    saved["race"]["deal"] = {"layout": "no cards"}
    with pytest.raises(InvalidReplay, match="layout cannot be read"):
        verify(read_replay(json.dumps(saved).encode()))


async def test_a_deal_that_is_still_being_played_cannot_be_pasted(still):
    daily = await attempt(still, await still.guest(), "bakers-game")
    racing, _ = await still.running_race(2)
    for player, paster in ((daily, await still.guest()), (racing, racing.guest)):
        body = {"game": "freecell", "layout": retyped(player.board)}
        checked = await still.request("POST", "/api/layouts", body, by=paster)
        made = await create(still, paster, game="freecell", deal={"layout": body["layout"]})
        assert checked.error == made.error == (403, "sealed")


@pytest.mark.databases("sqlite")
async def test_a_layout_is_checked_before_it_is_played(still):
    guest, layout = await still.guest(), layout_of("freecell", 24)
    body = {"game": "FreeCell", "layout": layout.replace("T", "10")}
    checked = await still.post("/api/layouts", body, by=guest)
    assert (checked["layout"], checked["verdict"]) == (layout, "winnable")
    doubled = await create(
        still, guest, game="freecell", deal={"layout": layout.replace("7H", "7S")}
    )
    assert doubled.error == (400, "bad_request")
    assert "7 of hearts" in doubled.body["message"]


async def test_practice_from_a_position_plays_on_from_it_and_is_no_ghost(still):
    (source,) = await still.running_race(1, deal=DEAL)
    await source.play(LINE[:20])
    board, guest = dict(source.board), await still.guest()
    branch = {"code": source.code, "player": source.guest.id, "move": 20}
    assert (await create(still, guest, **{"from": branch})).error == (403, "in_play")
    await source.play(LINE[20:])
    await source.finished()
    for move in (len(LINE), len(LINE) + 1):
        refused = await create(still, guest, **{"from": branch | {"move": move}})
        assert refused.error == (400, "bad_request")

    race = (await create(still, guest, **{"from": branch})).body
    assert (race["kind"], race["ranked"], race["branched"]) == ("practice", False, True)
    (player,) = await still.start(race["code"], guest)
    assert player.board == board
    await player.play(LINE[20:])
    ghost = await still.request("POST", f"/api/races/{player.code}/runs/{guest.id}", by=guest)
    assert ghost.error == (409, "no_run")


async def test_practice_from_a_clubs_race_is_as_private_as_that(still):
    member, stranger = await still.guest(), await still.guest()
    source = await start_deal(
        still, await new_event(still, await new_club(still, member), member), member
    )
    await source.tell("resign")
    body = {"from": {"code": source.code, "player": member.id, "move": 0}}
    assert (await create(still, member, **body)).error == (403, "sealed")
    still.clock.advance(2 * 3600)

    async def is_open():
        return (await still.get(f"/api/races/{source.code}", by=member))["deal"]

    await eventually(is_open)
    assert (await create(still, stranger, **body)).status == 404

    code = (await create(still, member, **body)).body["code"]
    player = await still.connect(code, member)
    for command in ("resign", "ready", "resign"):
        await player.tell(command)
    assert (await still.request("GET", f"/api/races/{code}", by=stranger)).status == 404
    history = f"/api/players/{member.id}/results"
    assert (await still.get(history, by=stranger))["results"] == []
    assert len((await still.get(history, by=member))["results"]) == 2
