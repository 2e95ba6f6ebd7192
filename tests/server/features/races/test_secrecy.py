import json

import pytest

from samedeal_engine.board import Board
from samedeal_engine.cards import FACE_DOWN
from samedeal_engine.deals import lay_out
from tests.support.lines import winning_line

DEAL, _ = winning_line("candike")
PROBES = [
    {"type": "move", "from": "t1", "to": "t2", "count": 2},
    {"type": "move", "from": "t3", "to": "t4", "count": 4},
    {"type": "move", "from": "reserve", "to": "t4", "count": 2},
    {"type": "move", "from": "stock", "to": "f"},
    {"type": "draw"},
    {"type": "undo"},
    {"type": "restart"},
]


def with_unseen_cards_permuted(rules, deal):
    """All but the stock's top card, which the probes draw."""
    piles = {name: bytearray(pile) for name, pile in lay_out(rules, deal).piles.items()}
    unseen = [(n, i) for n, pile in piles.items() for i, c in enumerate(pile) if c & FACE_DOWN][:-1]
    cards = [piles[name][index] for name, index in unseen]
    for (name, index), card in zip(unseen, cards[1:] + cards[:1], strict=True):
        piles[name][index] = card
    return Board({name: bytes(pile) for name, pile in piles.items()})


async def all_that_is_said(server):
    player, opponent = await server.running_race(2, "candike", deal=DEAL, boards="everyone")
    spectator = await server.connect(player.code)
    await spectator.follow(player)
    answers = [await player.act(probe) for probe in PROBES]
    resumed = await server.connect(player.code, player.guest)
    replay = await server.request("GET", f"/api/races/{player.code}/replay")
    said = [answers, replay.body, await server.race(player.code)]
    said += [socket.snapshot for socket in (player, opponent, spectator, resumed)]
    await spectator.follow(player, opponent)
    watched = [each for each in spectator.received if each["type"] in ("board", "board_diff")]
    assert [each["type"] for each in watched].count("board_diff") == 3
    text = json.dumps([said, watched])
    for differing in (player.code, player.guest.id, opponent.guest.id):
        text = text.replace(differing, "")
    return text


@pytest.mark.databases("sqlite")
async def test_nothing_said_to_anyone_depends_on_unseen_cards(still, monkeypatch):
    first = await all_that_is_said(still)
    monkeypatch.setattr("samedeal_server.race.race.lay_out", with_unseen_cards_permuted)
    assert await all_that_is_said(still) == first


async def test_the_seed_and_other_boards_stay_secret_until_the_last_game_ends(server, caplog):
    caplog.set_level("DEBUG", "samedeal_server")
    winner, opponent = await server.running_race(2, "munger")
    spectator = await server.connect(winner.code, winner.guest, watch=True)
    await winner.play(await server.winning_line(winner.code))
    [(seed,)] = await server.sql("SELECT seed FROM deals JOIN races ON deal_id = deals.id")
    for socket in (winner, opponent, spectator):
        await socket.catch_up()
        assert seed not in json.dumps(socket.received)
    assert seed not in json.dumps(await server.race(winner.code)) + caplog.text
    assert "changes" not in json.dumps(opponent.received + spectator.received)
    assert spectator.board is None


@pytest.mark.databases("sqlite")
async def test_a_token_is_never_logged(launch):
    process = await launch(log_level="debug")
    (player,) = await process.running_race(1, deal={"number": 1})
    await process.terminate()
    assert player.guest.token not in process.output


async def test_only_a_hash_of_a_token_is_stored(server):
    guest = await server.guest()
    stored = await server.sql("SELECT * FROM tokens JOIN players ON id = player_id")
    assert len(stored) == 1
    assert guest.token not in repr(stored)
