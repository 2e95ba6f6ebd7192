"""What the first release stored opens whole, by migration and by restore, on either database."""

import shutil
import sqlite3
from contextlib import closing

from samedeal_client.terminal.guests import GuestFile
from samedeal_server.race.record import ENTRY_SIZE
from tests.support.features.matches import rating
from tests.support.features.people import operate, try_sign_in
from tests.support.storage.contents import command
from tests.upgrade.stored import FOLDER, PLAYERS, RACES, STORED, differences, old_sqlite


async def changed_answers(server):
    changed = []
    for answer in STORED["answers"]:
        now = await server.request("GET", answer["path"], by=PLAYERS.get(answer["by"]))
        changed += differences(answer["body"], now.body, answer["path"])
    for key, games in STORED["exported_games"].items():
        export = await server.get("/api/me/export", by=PLAYERS[key])
        changed += differences(games, export["games"], f"the export of {key}")
    return changed


async def test_everything_reads_the_same(upgraded):
    assert await changed_answers(upgraded) == []


async def test_tokens_passwords_and_recovery_codes_still_work(upgraded):
    for key, player in PLAYERS.items():
        session = await upgraded.request("GET", "/api/session", by=player)
        if key == "gone":
            assert session.status == 401
        else:
            assert session.body["player"]["id"] == player.id
    for key in STORED["recovery_codes"]:
        name = PLAYERS[key].name
        signed_in = await try_sign_in(upgraded, name.upper(), STORED["password"])
        assert signed_in.body.get("id") == PLAYERS[key].id, name
        assert (await upgraded.request("POST", "/api/players", {"name": name})).status == 409
    code = STORED["recovery_codes"]["thai"]
    recovered = await try_sign_in(upgraded, "นัด", "a new password", recovery_code=code)
    assert recovered.body["id"] == PLAYERS["thai"].id


async def test_games_in_play_are_resumed_and_won(upgraded):
    for game in STORED["in_play"]:
        socket = await upgraded.connect(game["code"], PLAYERS[game["by"]])
        assert (socket.seq, socket.board) == (game["seq"], game["board"])
        assert socket.snapshot["elapsed_ms"] == 60_000
        await socket.play(game["win"])
    for game in STORED["in_play"]:
        player = PLAYERS[game["by"]]
        race = await upgraded.get(f"/api/races/{game['code']}", by=player)
        states = {standing["player"]: standing["state"] for standing in race["standings"]}
        assert (race["status"], states[player.id]) == ("finished", "won")


async def test_lobbies_start_and_a_series_goes_on(upgraded):
    for name, keys in [("lobby", ("north", "lan")), ("ghost lobby", ("arabic",))]:
        first, *_ = await upgraded.start(RACES[name], *(PLAYERS[key] for key in keys))
        await first.play(await upgraded.winning_line(first.code))
    ghost = (await first.finished())["standings"][1]
    assert (ghost["name"], ghost["state"], ghost["time_ms"]) == ("Ghost of East ♠", "won", 100_000)

    code = RACES["next round"]
    pupils = [await upgraded.connect(code, PLAYERS[key]) for key in ("east", "russian")]
    for pupil in pupils:
        await pupil.tell("ready")
    await (await upgraded.connect(code, PLAYERS["teacher"], watch=True)).tell("start")
    await pupils[0].next("snapshot")
    await pupils[0].play(await upgraded.winning_line(code))
    await pupils[1].tell("resign")
    series = await upgraded.get(f"/api/races/{RACES['round 1']}/series")
    leader = series["entries"][0]
    assert (series["rounds"], leader["name"], leader["wins"]) == (4, "East ♠", 3)


def test_the_stored_database_has_moves_that_are_only_in_the_log(tmp_path):
    old_sqlite(tmp_path / "old.db")
    game = STORED["in_play"][0]
    with closing(sqlite3.connect(tmp_path / "old.db")) as database:
        query = "SELECT record FROM seats JOIN races ON races.id = race_id WHERE code = ?"
        (record,) = database.execute(query, [game["code"]]).fetchone()
    assert 0 < len(record) // ENTRY_SIZE < game["seq"]


async def test_a_saved_replay_is_still_valid():
    assert (await command("verify", FOLDER / "replay.json")).stdout.startswith("Valid")


def test_the_terminals_guests_are_still_known(tmp_path):
    shutil.copy(FOLDER / "guests.json", tmp_path)
    guests = GuestFile(tmp_path).for_server("http://localhost:8080")
    assert [(guest.id, guest.name, guest.token) for guest in guests] == [
        (player.id, player.name, player.token) for player in (PLAYERS["east"], PLAYERS["west"])
    ]


async def test_old_matches_can_be_struck_and_released(upgraded):
    async def rating_of(key):
        return await rating(upgraded, PLAYERS[key])

    keys = ("north", "polish", "thai")
    before = [await rating_of(key) for key in keys]
    await operate(upgraded, "result", "strike", RACES["rated"], "North")
    assert (await rating_of("north"))["rating"] < before[0]["rating"]
    await operate(upgraded, "result", "release", RACES["rated"], "North")
    assert [await rating_of(key) for key in keys] == before

    assert await rating_of("arabic") is None
    await operate(upgraded, "result", "release", RACES["held"], PLAYERS["arabic"].id)
    assert (await rating_of("arabic"))["rating"] > 1500
