from hashlib import sha256

import pytest

from samedeal_engine.rules import GAMES
from tests.support.lines import winning_line
from tests.support.process import SCRIPTS


@pytest.mark.parametrize("game", GAMES)
async def test_a_race_is_won_over_real_sockets_and_its_result_stored(server, game):
    deal, line = winning_line(game)
    winner, loser = await server.running_race(2, game, deal=deal)
    assert winner.board == loser.board
    await winner.play(line)
    await loser.play(line[:5])
    await loser.send({"type": "resign"})

    standings = (await winner.finished())["standings"]
    assert [(s["player"], s["state"], s["place"], s["moves"]) for s in standings] == [
        (winner.guest.id, "won", 1, len(line)),
        (loser.guest.id, "resigned", 2, 5),
    ]
    assert sum(len(winner.board[pile]) for pile in ("fc", "fd", "fh", "fs")) == GAMES[game].cards
    assert await server.sql("SELECT player_id, state, place FROM results ORDER BY id") == [
        (winner.guest.id, "won", 1),
        (loser.guest.id, "resigned", 2),
    ]


async def test_the_commitment_is_given_at_the_start_and_checks_out_at_the_end(server):
    first, second = await server.running_race(2, "athena")
    at_start = first.snapshot["race"]
    await first.play(await server.winning_line(first.code))
    assert at_start["deal"] is (await server.race(first.code))["deal"] is None
    await second.send({"type": "resign"})
    seed = (await first.finished())["deal"]["seed"]
    assert sha256(f"athena:{seed}".encode()).hexdigest() == at_start["commitment"]


async def test_the_real_program_picks_a_deal_and_hosts_a_race(launch, new_database, database_kind):
    server = await launch(new_database(database_kind), scripts=SCRIPTS)
    first, second = await server.running_race(2)
    assert (await first.act({"type": "move", "from": "t1", "to": "c"}))["type"] == "diff"
    for socket in (first, second):
        await socket.send({"type": "resign"})
    assert [s["place"] for s in (await first.finished())["standings"]] == [1, 2]
