from collections import defaultdict

import aiohttp
import pytest

from samedeal_server.mounted import ENDPOINTS
from tests.support.features.backups import guest_moderator

pytestmark = pytest.mark.databases("sqlite")

WRITES = [route for route in ENDPOINTS if route.method != "GET"]


@pytest.mark.parametrize(
    ("config", "code", "cause"),
    [
        ({}, "bad_request", "game"),
        ({"game": "spider"}, "unknown_game", "spider"),
        ({"game": "athena", "seats": 0}, "bad_request", "seats"),
        ({"game": "athena", "seats": 101}, "bad_request", "seats"),
        ({"game": "athena", "seats": True}, "bad_request", "seats"),
        ({"game": "athena", "time_limit": 86_401}, "bad_request", "time_limit"),
        ({"game": "athena", "deal": {}}, "bad_request", "number"),
        ({"game": "athena", "deal": {"number": 0}}, "bad_request", "number"),
        ({"game": "athena", "deal": {"number": 2**33}}, "bad_request", "number"),
        ({"game": "athena", "deal": {"seed": "abc"}}, "bad_request", "seed"),
        ({"game": "athena", "deal": {"number": 1, "seed": "a" * 32}}, "bad_request", "either"),
        ({"game": "athena", "deal": {"number": 1}, "grade": "easy"}, "bad_request", "not both"),
        ({"game": "athena", "undo": False}, "bad_request", "no field 'undo'"),
        ({"game": "athena", "deal": {"number": 1, "hard": 1}}, "bad_request", "'deal.hard'"),
    ],
)
async def test_a_bad_config_is_named_and_makes_no_race(server, config, code, cause):
    answer = await server.request("POST", "/api/races", config, by=await server.guest())
    assert answer.error == (400, code)
    assert cause in answer.body["message"]
    assert await server.sql("SELECT * FROM races") == []


@pytest.mark.parametrize("route", WRITES, ids=lambda route: f"{route.method} {route.path}")
async def test_every_write_names_an_unknown_field(server, route):
    guest = await guest_moderator(server)
    parts = defaultdict(lambda: "1", game="athena", code=await server.new_race(guest))
    path = route.path.format_map(parts)
    answer = await server.request(route.method, path, {"colour": "red"}, by=guest)
    assert answer.error == (400, "bad_request")
    assert "no field 'colour'" in answer.body["message"]


@pytest.mark.parametrize("body", [b"", b" \n", b"{}", b"null"])
async def test_a_write_that_takes_no_fields_takes_any_empty_body(server, body):
    answer = await server.request("POST", "/api/me/transfer", data=body, by=await server.guest())
    assert answer.status == 201


async def test_a_bad_query_gets_a_sentence(server):
    answer = await server.request("GET", "/api/daily/freecell/leaderboard?date=tomorrow")
    assert answer.body["message"] == "'date' must be a date that exists, written as YYYY-MM-DD"


async def test_codes_ids_games_and_dates_in_an_address_are_cleaned(server):
    guest = await server.guest()
    code = await server.new_race(guest)
    wide = "".join(chr(ord(each) + 0xFEE0) for each in code.lower())
    assert (await server.get(f"/api/races/{wide}."))["code"] == code
    assert (await server.connect(wide)).race["code"] == code
    assert (await server.get(f"/api/players/{guest.id.upper()}\u200f)"))["id"] == guest.id
    board = await server.get("/api/leaderboards/Ｆree Cell/Week.?date=۲۰۲۶/۲/۴&offset=۳")
    assert (board["start"], board["offset"]) == ("2026-02-02", 3)


async def test_a_pasted_seed_may_have_capitals_and_spaces(server):
    config = {"game": "athena", "deal": {"seed": f" {'AB' * 16}\n"}}
    race = await server.post("/api/races", config, by=await server.guest())
    assert race["deal"] == {"seed": "ab" * 16}


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b'{"name": "\xff"}', b'{"name": "\\ud800"}'])
async def test_a_body_that_is_not_the_right_json_is_a_bad_request(server, body):
    assert (await server.request("POST", "/api/players", data=body)).error == (400, "bad_request")


async def test_a_body_has_a_limit(server):
    answer = await server.request("POST", "/api/players", {"name": "x" * 20_000})
    assert answer.error == (413, "too_large")


async def test_wrong_paths_methods_and_tokens_get_json_errors(server):
    wrong_token = {"Authorization": "Bearer nonsense"}
    answers = [
        await server.request("GET", "/api/nothing"),
        await server.request("GET", "/api/players/%00"),
        await server.request("DELETE", "/api/games"),
        await server.request("POST", "/api/races", {"game": "athena"}),
        await server.request("POST", "/api/races", {"game": "athena"}, headers=wrong_token),
        await server.request("GET", f"/ws/{await server.new_race(await server.guest())}"),
    ]
    assert [answer.status for answer in answers] == [404, 404, 405, 401, 401, 400]
    assert all(set(answer.body) == {"code", "message"} for answer in answers)


async def test_a_handshake_with_a_wrong_code_or_token_is_refused(server):
    code = await server.new_race(await server.guest())
    for asked, token, status in [("NOSUCH", {}, 404), (code, {"Authorization": "Bearer x"}, 401)]:
        with pytest.raises(aiohttp.WSServerHandshakeError) as refusal:
            await server.connect(asked, headers=token)
        assert refusal.value.status == status


@pytest.mark.parametrize(
    "frame",
    [
        "",
        "null",
        '{"type": "fly"}',
        '{"type": "draw"}',
        '{"type": "draw", "seq": "1"}',
        '{"type": "move", "seq": 1, "from": ["t1"], "to": "c"}',
        '{"type": "ready", "x": ' + "[" * 2000 + "]" * 1999,
        b'{"type": "ready"}',
    ],
    ids=lambda frame: repr(frame[:30]),
)
async def test_a_bad_frame_gets_an_error_and_play_goes_on(server, frame):
    (player,) = await server.running_race(1, "athena", deal={"number": 1})
    await (player.frames.send_str if isinstance(frame, str) else player.frames.send_bytes)(frame)
    assert (await player.next("error"))["code"] == "bad_message"
    assert (await player.act({"type": "draw", "unknown": "is ignored"}))["seq"] == 1


async def test_a_frame_may_have_4096_bytes_and_no_more(server):
    player, other = await server.running_race(2, deal={"number": 1})
    await player.frames.send_str('{"type": "ping"}'.ljust(4096))
    await player.next("pong")
    await player.frames.send_str('{"type": "ping"}'.ljust(4097))
    assert await player.close_code() == 1009
    await other.play([{"type": "restart"}])
