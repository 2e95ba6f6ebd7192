import pytest

from tests.support.lines import first_score, winning_line
from tests.support.wire import eventually

DEAL, LINE = winning_line("freecell")
FIRST_SCORE = first_score(LINE)
DRAW, RESTART = {"type": "draw"}, {"type": "restart"}


@pytest.mark.databases("sqlite")
async def test_a_refusal_repeats_the_seq_that_was_sent(server):
    (player,) = await server.running_race(1, deal=DEAL)
    for seq, code in [(1, "illegal_move"), (2, "out_of_sequence"), (-1, "out_of_sequence")]:
        refusal = await player.act({**DRAW, "seq": seq})
        assert (refusal["code"], refusal["seq"]) == (code, seq)
    assert (await player.act(LINE[0]))["seq"] == 1


@pytest.mark.databases("sqlite")
async def test_answers_come_in_the_order_sent_with_refusals_behind_their_diffs(server):
    (player,) = await server.running_race(1, "candike", deal={"number": 1})
    illegal = {"type": "move", "from": "stock", "to": "f"}
    for seq, action in [(1, DRAW), (2, illegal), (3, DRAW), (2, DRAW)]:
        await player.send({"seq": seq, **action})
    answers = [await player.next("diff", "refused") for _ in range(4)]
    assert [(a["seq"], a.get("code")) for a in answers] == [
        (1, None),
        (2, "illegal_move"),
        (3, "out_of_sequence"),
        (2, None),
    ]
    assert len(player.board["waste"]) == 2


@pytest.mark.parametrize("watching", [1, 5], ids=["at once", "coalesced"])
@pytest.mark.databases("sqlite")
async def test_opponents_and_spectators_hear_of_scores_but_not_their_own(server, watching):
    player, opponent = await server.running_race(2, deal=DEAL)
    spectator, *_ = [await server.connect(player.code) for _ in range(watching)]
    await player.play(LINE[:FIRST_SCORE])
    expected = [{"player": player.guest.id, "score": 1, "moves": FIRST_SCORE}]
    for socket in (opponent, spectator):
        assert (await socket.next("progress"))["players"] == expected
    await player.catch_up()
    assert "progress" not in [message["type"] for message in player.received]
    assert (await spectator.act(RESTART))["code"] == "not_playing"


@pytest.mark.databases("sqlite")
async def test_a_dropped_player_resumes_on_the_same_seat_board_and_clock(still):
    player, _ = await still.running_race(2, deal=DEAL)
    await player.play(LINE[:20])
    await player.close()
    still.clock.advance(300)
    again = await still.connect(player.code, player.guest)
    assert (again.seq, again.board, again.snapshot["elapsed_ms"]) == (20, player.board, 300_000)
    await again.play(LINE[20:])


@pytest.mark.databases("sqlite")
async def test_a_snapshot_tells_that_the_redeal_is_used(server):
    (player,) = await server.running_race(1, "candike", deal={"number": 1})
    seen = []
    for draws in (17, 18):
        await player.play([DRAW] * draws)
        player = await server.connect(player.code, player.guest)
        seen.append(player.snapshot)
    assert seen[0]["board"] == seen[1]["board"]
    assert [snapshot["redeals_left"] for snapshot in seen] == [1, 0]


@pytest.mark.databases("sqlite")
async def test_a_new_connection_replaces_the_old_and_keeps_the_seat(server):
    (old,) = await server.running_race(1, deal=DEAL)
    await server.connect(old.code, old.guest, watch=True)
    await old.play(LINE[:1])  # watching replaced nothing
    new = await server.connect(old.code, old.guest)
    await old.send({"seq": 2, **RESTART})
    assert await old.close_code() == 4001
    await old.close()
    await new.play(LINE[1:3])


async def test_a_resent_winning_move_records_one_result(server):
    winner, _ = await server.running_race(2, deal=DEAL)
    await winner.play(LINE)
    again = await server.connect(winner.code, winner.guest)
    assert (await again.act({**LINE[-1], "seq": len(LINE)}))["code"] == "not_playing"
    assert await server.sql("SELECT state, moves FROM results") == [("won", len(LINE))]
    standings = again.snapshot["race"]["standings"]
    assert [(s["state"], s["place"]) for s in standings] == [("won", 1), ("playing", None)]


async def test_the_time_limit_ends_the_race_and_places_everyone(still):
    slow, quick, idle, quitter = await still.running_race(4, deal=DEAL, time_limit=60)
    await quick.play(LINE[:FIRST_SCORE])
    await quick.play([RESTART])
    await quitter.tell("resign")
    still.clock.advance(10)
    await slow.play(LINE[:FIRST_SCORE])
    still.clock.advance(50)
    assert (await idle.act(RESTART))["code"] == "not_playing"
    standings = (await still.race(slow.code))["standings"]
    assert [(s["player"], s["state"], s["place"], s["time_ms"]) for s in standings] == [
        (quick.guest.id, "timed_out", 1, 0),
        (slow.guest.id, "timed_out", 2, 10_000),
        (idle.guest.id, "timed_out", 3, None),
        (quitter.guest.id, "resigned", 3, None),
    ]


async def test_a_deserted_race_leaves_memory_and_still_ends_on_time(still):
    (player,) = await still.running_race(1, deal=DEAL, time_limit=600)
    await player.play(LINE[:3])
    await player.close()
    await eventually(lambda: not any(room.audience for room in still.rooms))
    still.clock.advance(90)
    await eventually(lambda: len(still.rooms) == 0)
    still.clock.advance(510)
    assert await eventually(lambda: still.sql("SELECT state, moves FROM results")) == [
        ("timed_out", 3)
    ]


async def test_a_finished_room_closes_its_sockets_and_leaves_memory(still):
    (player,) = await still.running_race(1, deal=DEAL)
    await player.tell("resign")
    before = await still.race(player.code)
    still.clock.advance(30 * 60)
    assert await player.close_code() == 1000
    still.clock.advance(90)
    await eventually(lambda: len(still.rooms) == 0)
    assert await still.race(player.code) == before


async def test_a_game_times_out_at_5000_moves(server):
    (player,) = await server.running_race(1, "athena", deal={"number": 1})
    for _ in range(10):
        await player.play([DRAW] * 500)
    assert (await player.act(DRAW))["code"] == "not_playing"
    assert await server.sql("SELECT state, moves FROM results") == [("timed_out", 5000)]


@pytest.mark.parametrize("step", [-86_400, 86_400])
@pytest.mark.databases("sqlite")
async def test_a_step_of_the_system_clock_changes_no_race_time(still, step):
    (player,) = await still.running_race(1, deal=DEAL)
    still.clock.advance(42)
    still.clock.step(step)
    await player.play(LINE)
    assert (await player.finished())["standings"][0]["time_ms"] == 42_000
