import json

from samedeal_server.features.replays.verify import read_replay, verify
from tests.support.lines import first_score


async def recorded_win(server, seconds=100):
    """North sends a first card home after 10 seconds, and wins after `seconds`."""
    north = await server.guest("North")
    (player,) = await server.start(await server.new_race(north, seats=1), north)
    line = await server.winning_line(player.code)
    server.clock.advance(10)
    await player.play(line[: first_score(line)])
    server.clock.advance(seconds - 10)
    await player.play(line[first_score(line) :])
    return player, line


async def race_ghost(server, guest, path="/api/ghosts/freecell"):
    return (await server.start((await server.post(path, by=guest))["code"], guest))[0]


def ghost_in(race):
    [ghost] = [standing for standing in race["standings"] if standing["kind"] != "person"]
    return ghost


async def test_a_ghost_is_labelled_and_scores_when_the_run_did(still):
    north, _ = await recorded_win(still)
    player = await race_ghost(still, await still.guest())
    assert (ghost_in(player.race)["name"], ghost_in(player.race)["kind"]) == (
        "Ghost of North",
        "ghost",
    )
    assert player.board == north.snapshot["board"]
    still.clock.advance(9.999)
    assert ghost_in(await still.race(player.code))["score"] == 0
    still.clock.advance(0.001)
    assert (await player.next("progress"))["players"][0]["score"] == 1

    await still.restart()
    assert ghost_in(await still.race(player.code))["score"] == 1
    still.clock.advance(90)
    race = await still.race(player.code)
    assert (race["status"], ghost_in(race)["state"], ghost_in(race)["place"]) == (
        "running",
        "won",
        1,
    )


async def test_beating_a_friends_run_ends_the_race_and_counts_for_no_board(still):
    north, line = await recorded_win(still)
    link = f"/api/races/{north.code}/runs/{north.guest.id}"
    assert (await still.get(link))["standing"]["time_ms"] == 100_000
    friend = await race_ghost(still, await still.guest("Friend"), link)
    still.clock.advance(50)
    await friend.play(line)
    race = await friend.finished()
    assert [(s["name"], s["place"], s["time_ms"]) for s in race["standings"]] == [
        ("Friend", 1, 50_000),
        ("Ghost of North", 2, 100_000),
    ]
    assert (race["ranked"], race["rated"]) == (False, False)
    stats = await still.get(f"/api/players/{friend.guest.id}/stats")
    assert not any(game["best"] for game in stats["games"])
    await still.restart()
    assert await still.race(friend.code) == race
    verify(read_replay(json.dumps(await still.get(f"/api/races/{friend.code}/replay")).encode()))


async def test_a_sealed_run_cannot_be_raced(server):
    winner, _ = await server.running_race(2)
    await winner.play(await server.winning_line(winner.code))
    link = f"/api/races/{winner.code}/runs/{winner.guest.id}"
    guest = await server.guest()
    assert (await server.request("POST", link, by=guest)).error == (403, "sealed")
    assert ghost_in(await server.post("/api/ghosts/freecell", by=guest))["kind"] == "bot"


async def test_nobody_gets_a_ghost_on_a_deal_that_they_have_played(still):
    north, _ = await recorded_win(still)
    assert ghost_in((await race_ghost(still, north.guest)).race)["kind"] == "bot"


async def test_with_no_recording_a_bot_wins_at_a_human_pace(still):
    player = await race_ghost(still, await still.guest())
    assert (ghost_in(player.race)["name"], player.race["ranked"]) == ("Bot", False)
    await still.restart()
    await (await still.connect(player.code, player.guest)).tell("resign")
    bot = ghost_in(await still.race(player.code))
    assert bot["state"] == "won"
    assert 1000 < bot["time_ms"] / bot["moves"] < 4000


async def test_a_ghost_race_stores_no_copy_of_the_run(still):
    north, line = await recorded_win(still)
    player = await race_ghost(still, await still.guest())
    await player.tell("resign")
    assert await still.sql("SELECT length(record) FROM seats WHERE player_id IS NULL") == [(0,)]
    await still.restart()
    replay = await still.get(f"/api/races/{player.code}/replay")
    lengths = {run["name"]: len(run["actions"]) for run in replay["players"]}
    assert lengths == {"Ghost of North": len(line), "Guest": 0}
    assert replay["board"] == north.snapshot["board"]
