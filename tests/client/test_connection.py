import asyncio
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from samedeal_client import (
    ActionRefused,
    ApiError,
    Client,
    Closed,
    Deal,
    Draw,
    Move,
    Replaced,
    Undo,
    Unreachable,
)
from samedeal_client.messages import Refused
from samedeal_engine import legal_moves
from samedeal_engine.rules import GAMES
from tests.client.relay import ACKNOWLEDGEMENT, relay_to
from tests.client.samples import actions_of, win_of

pytestmark = pytest.mark.usefixtures("bounded_waits")

ILLEGAL = Move("t1", "t1")


async def guest_of(url, name="North"):
    client = Client(url)
    await client.sign_up(name)
    return client


@asynccontextmanager
async def solo(client, game="candike", deal=None):
    race = await client.create_race(game, seats=1, deal=Deal(**deal or {"number": 1}))
    async with client.connect(race.code) as seat:
        seat.ready()
        await seat.until(lambda: seat.playing)
        yield seat


async def as_the_server_has_it(server, client, seat):
    async with Client(server.url, client.token).connect(seat.race.code) as fresh:
        return fresh.seq, fresh.board


@pytest.mark.parametrize("game", GAMES)
async def test_a_whole_win_can_be_sent_ahead(server, game):
    deal, line = win_of(game)
    client = await guest_of(server.url)
    async with solo(client, game, deal) as seat:
        for action in actions_of(line):
            seat.send(action)
        await seat.until(lambda: seat.race.status == "finished" and seat.settled)
        assert (seat.me.state, seat.me.score) == ("won", GAMES[game].cards)
        assert (seat.seq, seat.board) == await as_the_server_has_it(server, client, seat)


@pytest.mark.parametrize("cut", ["cut_before", "cut_after"])
async def test_an_action_counts_once_when_the_line_is_cut_at_its_answer(server, relay, cut):
    client = await guest_of(relay.url)
    async with solo(client) as seat:
        getattr(relay, cut)(ACKNOWLEDGEMENT)
        await seat.play(Draw())
        await seat.play(Draw())
        assert (relay.sockets_opened, seat.seq, len(seat.board["waste"])) == (2, 2, 2)
        assert (seat.seq, seat.board) == await as_the_server_has_it(server, client, seat)


@pytest.mark.parametrize("cut", ["cut_before", "cut_after"])
async def test_a_winning_move_cut_at_its_answer_records_one_result(relay, cut):
    deal, line = win_of("freecell")
    *opening, last = actions_of(line)
    client = await guest_of(relay.url)
    async with solo(client, "freecell", deal) as seat:
        for action in opening:
            seat.send(action)
        await seat.until(lambda: seat.settled)
        getattr(relay, cut)(ACKNOWLEDGEMENT)
        await seat.play(last)
        await seat.until(lambda: relay.sockets_opened == 2 and seat.online and seat.me.over)
    (result,) = (await client.history(seat.you)).results
    assert (result.standing.state, result.standing.moves) == ("won", len(line))


async def test_what_is_sent_during_an_outage_arrives_in_order(relay):
    async with solo(await guest_of(relay.url)) as seat:
        relay.refusing = True
        relay.cut()
        seat.send(Draw())
        await seat.until(lambda: not seat.online)
        seat.send(Draw())
        seat.resign()
        relay.refusing = False
        await seat.until(lambda: seat.settled)
        assert (seat.me.state, seat.me.moves, len(seat.board["waste"])) == ("resigned", 2, 2)


async def test_no_draw_is_repeated_when_the_player_acts_between_two_refusals(server):
    client = await guest_of(server.url)
    async with solo(client) as seat:
        again = []
        seat.listeners.append(
            lambda message: isinstance(message, Refused) and again.append(seat.send(Draw()))
        )
        refused, behind = seat.send(ILLEGAL), seat.send(Draw())
        await seat.until(lambda: again and seat.settled)
        assert (refused.refusal.code, behind.refusal.code) == ("illegal_move", "dropped")
        assert [sent.refusal for sent in again] == [None]
        assert len(seat.board["waste"]) == 1
        assert (seat.seq, seat.board) == await as_the_server_has_it(server, client, seat)


async def test_a_refusal_that_was_lost_is_given_again(relay):
    async with solo(await guest_of(relay.url)) as seat:
        relay.cut_before(b'"type":"refused"')
        with pytest.raises(ActionRefused, match="already on that pile"):
            await seat.play(ILLEGAL)
        assert (relay.sockets_opened, seat.seq) == (2, 0)


async def test_a_reconnecting_client_can_tell_that_the_redeal_is_used(relay):
    async with solo(await guest_of(relay.url)) as seat:
        for _ in range(17):
            await seat.play(Draw())
        relay.cut_before(ACKNOWLEDGEMENT)
        await seat.play(Draw())
        assert (seat.redeals_left, seat.can_undo, len(seat.board["stock"])) == (0, True, 17)


async def test_ready_is_said_again_after_a_reconnect_in_the_lobby(server, relay):
    north, south = await guest_of(relay.url), await guest_of(server.url, "South")
    race = await north.create_race("athena", seats=2, deal=Deal(number=1))
    async with north.connect(race.code) as first, south.connect(race.code) as second:
        first.ready()
        await second.until(lambda: second.race.standing_of(first.you).state == "ready")
        relay.refusing = True
        relay.cut()
        await second.until(lambda: second.race.standing_of(first.you).state == "waiting")
        second.ready()
        relay.refusing = False
        await first.until(lambda: first.playing)
        assert relay.sockets_opened == 2


async def test_a_replaced_connection_ends_and_leaves_the_seat_to_the_new_one(server, relay):
    client = await guest_of(relay.url)
    async with solo(client) as old, Client(server.url, client.token).connect(old.race.code) as new:
        with pytest.raises(Replaced):
            await old.until(lambda: False)
        await new.play(Draw())
        assert (relay.sockets_opened, old.online, new.seq) == (1, False, 1)


async def test_a_spectator_follows_the_scores_and_has_no_board(server):
    deal, line = win_of("freecell")
    async with (
        solo(await guest_of(server.url), "freecell", deal) as seat,
        Client(server.url).connect(seat.race.code, watch=True) as watcher,
    ):
        for action in actions_of(line[:-1]):
            seat.send(action)
        await watcher.until(lambda: watcher.race.standings[0].score == 51)
        assert (watcher.me, watcher.board) == (None, None)


async def test_it_works_under_a_sub_path(server):
    async with (
        relay_to(server.url, prefix="/cards") as relay,
        solo(await guest_of(relay.url + "/")) as seat,
    ):
        await seat.play(Draw())
        assert seat.seq == 1


async def test_a_wrong_code_is_the_servers_error(server):
    with pytest.raises(ApiError) as caught:
        async with Client(server.url).connect("ZZZZZZ"):
            pass
    assert (caught.value.status, caught.value.code) == (404, "not_found")


async def test_something_that_is_not_a_server_is_unreachable(relay):
    relay.refusing = True
    with pytest.raises(Unreachable, match="HTTP 502"):
        await Client(relay.url).games()


async def test_waiting_ends_when_the_block_does(server):
    async with solo(await guest_of(server.url)) as seat:
        waiter = asyncio.create_task(seat.until(lambda: False))
    with pytest.raises(Closed):
        await waiter


async def test_the_bot_in_the_docs_plays_a_race(server):
    page = (Path(__file__).parents[2] / "docs/clients/client.md").read_text(encoding="utf-8")
    source = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    host = await guest_of(server.url)
    race = await host.create_race("candike", seats=1, deal=Deal(number=1), bots=True)
    link = f"{server.url}/r/{race.code}"
    bot = await asyncio.create_subprocess_exec(sys.executable, "-c", source, link)
    assert await bot.wait() == 0
    (result,) = (await host.race(race.code)).standings
    assert (result.name, result.bot_account, result.state) == ("Greedy Bot", True, "resigned")
    assert result.score >= 3


async def test_a_followed_board_keeps_up_through_a_lost_line(server, relay):
    north = await guest_of(server.url)
    deal, line = win_of("freecell")
    race = await north.create_race("freecell", seats=2, deal=Deal(**deal), boards="everyone")
    async with north.connect(race.code) as seat, Client(relay.url).connect(race.code) as spectator:
        spectator.follow([seat.you])
        seat.ready()
        await server.start(race.code, await server.guest("South"))
        await seat.until(lambda: seat.playing)
        await spectator.until(lambda: spectator.boards == {seat.you: seat.board})
        relay.cut_before(b'"board_diff"')
        for action in actions_of(line[:4]):
            await seat.play(action)
            await spectator.until(lambda: spectator.boards == {seat.you: seat.board})
        assert relay.sockets_opened == 2
        spectator.follow([])
        assert spectator.boards == {}


@pytest.mark.parametrize("game", GAMES)
async def test_each_of_the_engines_legal_moves_can_be_played(server, game):
    async with solo(await guest_of(server.url), game) as seat:
        moves = legal_moves(game, seat.board)
        for move in moves:
            await seat.play(move)
            await seat.play(Undo())
        assert seat.seq == 2 * len(moves) > 0
