import asyncio
import struct
import threading
from html.parser import HTMLParser

import pytest

from samedeal_engine.rules import GAMES
from samedeal_server.db.database import DatabaseUnavailable
from samedeal_server.features.previews import queries, service
from samedeal_server.features.previews.rules import IMAGE_HEIGHT, IMAGE_WIDTH, SITE_IMAGE, of_site
from tests.support.features.daily import play_daily
from tests.support.features.people import new_club, new_event, operate, play_deal
from tests.support.features.tournaments import guests, new_cup
from tests.support.lines import winning_line

DEAL, LINE = winning_line("freecell")
sqlite_only = pytest.mark.databases("sqlite")

PLAIN = of_site("Samedeal")


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A busy machine must not turn a preview into the plain one."""
    monkeypatch.setattr(service, "WAIT_SECONDS", 30)


class OpenGraph(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found, self.tags = {}, []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        attributes = dict(attributes)
        if name := attributes.get("property"):
            assert name[3:] not in self.found
            self.found[name[3:]] = attributes["content"]


async def preview(server, path, **options):
    answer = await server.request("GET", path, **options)
    assert answer.status == 200
    return OpenGraph(answer.body).found


async def words(server, path, **options):
    found = await preview(server, path, **options)
    return found["title"], found["description"]


async def test_a_rematch_whose_seats_are_all_kept_invites_nobody(still):
    sockets = await still.running_race(2)
    for socket in sockets:
        await socket.tell("resign")
    rematch = await still.post(f"/api/races/{sockets[0].code}/rematch", by=sockets[0].guest)
    assert (await words(still, f"/r/{rematch['code']}"))[0].endswith(" will play FreeCell")


async def test_a_race_previews_as_what_it_is_in_each_state(serve):
    server = await serve(frozen=True)
    north, south = await server.guest("North"), await server.guest("South")
    rules = {"first_to": 3, "house_rules": {"undo": False, "auto": True}, "last_call": 45}
    code = await server.new_race(north, seats=2, deal=DEAL, **rules)
    terms = "First to 3. No undo. Last call: 45 s."
    first = await server.connect(code, north)
    title, description = await words(server, f"/r/{code.lower()}.")
    assert title == "North invites you to FreeCell, 1 of 2 seats"
    assert description.endswith(terms)
    assert (await preview(server, f"/r/{code}"))["image"] == (
        f"{server.url}/static/images/freecell.png"
    )

    second = await server.connect(code, south)
    assert (await words(server, f"/r/{code}"))[0] == "North and South will play FreeCell"
    for socket in first, second:
        await socket.send({"type": "ready"})
    for socket in first, second:
        await socket.next("snapshot")
    for page in "", "/watch", "/replay":
        live = ("North and South are racing at FreeCell", f"Watch it live. {terms}")
        assert await words(server, f"/r/{code}{page}") == live
    assert await words(server, f"/beat/{code}/{north.id}") == PLAIN[:2]

    await second.tell("resign")
    server.clock.advance(75)
    await first.play(LINE)
    await first.finished()
    outcomes = f"North: Solved in 1:15. South: 0 of 52 cards. {terms}"
    assert await words(server, f"/r/{code}") == ("North beat South at FreeCell", outcomes)
    assert (await words(server, f"/r/{code}/replay"))[0] == "Replay: North beat South at FreeCell"
    title, description = await words(server, f"/beat/{code}/{north.id}")
    assert title == "Beat North's run at FreeCell"
    assert description.startswith(f"Solved in 1:15, {len(LINE)} moves.")
    # Nobody is invited to a match that has begun.
    second_round = (await server.post(f"/api/races/{code}/rematch", by=north))["code"]
    assert (await words(server, f"/r/{second_round}"))[0] == "North and South will play FreeCell"


@sqlite_only
async def test_a_preview_takes_no_seat_and_loads_no_room(server):
    north = await server.guest("North")
    code = await server.new_race(north)
    await server.restart()
    before = await server.sql("SELECT * FROM races")
    title, _ = await words(server, f"/r/{code}", by=await server.guest("South"))
    assert title == "North invites you to FreeCell, 0 seats taken"
    assert server.rooms.in_memory(code) is None
    assert await server.sql("SELECT * FROM races") == before
    assert await server.sql("SELECT * FROM seats") == []


async def test_what_is_private_or_sealed_gets_the_plain_preview_whoever_asks(server):
    north = await server.guest("North")
    club = await new_club(server, north)
    event = await new_event(server, club, north)
    attempt = await play_deal(server, event, north)
    daily = await play_daily(server, north)
    body = {"name": "Otter Cup", "game": "freecell", "format": "league", "club": club["id"]}
    cup = await server.post("/api/tournaments", body, by=north)
    nothing = await preview(server, "/r/ACDFHJ")
    assert (nothing["title"], nothing["description"]) == PLAIN[:2]
    for path in (
        f"/r/{attempt}",
        f"/r/{attempt}/replay",
        f"/beat/{attempt}/{north.id}",
        f"/beat/{daily}/{north.id}",
        f"/clubs/{club['id']}",
        f"/clubs/{club['id']}/leaderboards/freecell",
        f"/clubs/join/{club['invitation']}",
        event.removeprefix("/api"),
        f"/tournaments/{cup['id']}",
        "/daily/chess",
    ):
        cookie = {"Cookie": f"samedeal={north.token}"}
        assert await preview(server, path, headers=cookie) == nothing, path
    title, _ = await words(server, f"/r/{daily}/replay")
    assert title.startswith("North played the daily FreeCell of ")


@sqlite_only
async def test_names_stay_text_until_their_player_is_banned(server):
    name = '"><b>\\1 & Co'
    host = await server.guest(name)
    code = await server.new_race(host, seats=8)
    page = OpenGraph((await server.request("GET", f"/r/{code}")).body)
    assert page.found["title"] == f"{name} invites you to FreeCell, 0 of 8 seats"
    assert "b" not in page.tags
    assert (await words(server, f"/players/{host.id}"))[0] == f"{name} on Samedeal"
    hebrew = await server.guest("צפון")
    assert (await words(server, f"/players/{hebrew.id}"))[0] == "\u2068צפון\u2069 on Samedeal"

    joined = await server.new_race(hebrew, seats=2)
    await server.start(joined, hebrew, host)
    await operate(server, "player", "ban", host.id)
    for path in f"/r/{code}", f"/players/{host.id}", f"/r/{joined}":
        assert await words(server, path) == PLAIN[:2]


@sqlite_only
async def test_a_public_tournament_and_a_daily_have_their_games_picture(server):
    north = await server.guest("North")
    body = {"name": "Friday Cup", "game": "athena", "format": "knockout", "first_to": 2}
    cup = await server.post("/api/tournaments", body, by=north)
    await server.post(f"/api/tournaments/{cup['id']}/entries", by=await server.guest("South"))
    found = await preview(server, f"/tournaments/{cup['id']}")
    assert found["title"] == "Friday Cup: a knockout at Athena, 1 player"
    assert found["description"] == "Enter now: North will start it. First to 2."
    assert found["image"].endswith("/athena.png")
    found = await preview(server, "/daily/Bakers-Game")
    assert found["title"].startswith("The daily Baker's Game of ")
    assert found["image"].endswith("/bakers-game.png")


@sqlite_only
async def test_a_tournaments_winner_is_named_until_they_are_banned(server):
    north, east, south = await guests(server, 3)
    cup = await new_cup(server, north, east, south, first_to=1)
    winner, loser = await server.start(await cup.race_of(east), east, south)
    await winner.play(await server.winning_line(winner.code))
    await loser.tell("resign")
    await cup.until(status="finished")
    path = f"/tournaments/{cup.id}"
    assert (await words(server, path))[1].startswith("Won by East.")
    await operate(server, "player", "ban", east.id)
    assert "East" not in (await words(server, path))[1]


@sqlite_only
async def test_every_game_has_a_small_picture_of_the_stated_size(server):
    for name in *GAMES, SITE_IMAGE:
        async with server.session.get(f"{server.url}/static/images/{name}.png") as answer:
            png = await answer.read()
        assert answer.headers["Content-Type"] == "image/png"
        assert struct.unpack(">II", png[16:24]) == (IMAGE_WIDTH, IMAGE_HEIGHT)
        assert len(png) < 100_000


FORWARDED = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "cards.example"}


@sqlite_only
@pytest.mark.parametrize(
    ("settings", "headers", "site"),
    [
        (
            {"public_url": "https://example.org/solitaire"},
            {"Host": "forged.example", **FORWARDED},
            "https://example.org/solitaire/",
        ),
        ({"trusted_proxies": "127.0.0.1"}, FORWARDED, "https://cards.example/"),
        ({}, {"Host": "laptop.test:8080", **FORWARDED}, "http://laptop.test:8080/"),
        ({}, {"Host": 'x"><script>'}, None),
    ],
)
async def test_the_pictures_address_is_the_one_that_others_reach(serve, settings, headers, site):
    found = await preview(await serve(**settings), "/", headers=headers)
    assert found.get("image") == (site and f"{site}static/images/{SITE_IMAGE}.png")


@sqlite_only
async def test_the_page_is_served_while_the_database_stalls_or_is_away(server, monkeypatch):
    release, asked = threading.Event(), []

    def stalled(connection, player_id, site_name):
        asked.append(player_id)
        release.wait(30)
        raise DatabaseUnavailable("gone")

    monkeypatch.setattr(queries, "player_preview", stalled)
    monkeypatch.setattr(service, "WAIT_SECONDS", 0.01)
    try:
        crowd = await asyncio.gather(*(words(server, "/players/abc") for _ in range(10)))
    finally:
        release.set()
    assert set(crowd) == {PLAIN[:2]}
    monkeypatch.setattr(service, "WAIT_SECONDS", 30)
    assert await words(server, "/players/def") == PLAIN[:2]
    assert sorted(asked) == ["abc", "def"]


@pytest.mark.databases("sqlite")
async def test_a_preview_bears_the_sites_own_name(serve):
    server = await serve(site_name="Riverside")
    north = await server.guest("North")
    assert (await words(server, "/"))[0] == "Riverside"
    assert (await words(server, f"/players/{north.id}"))[0] == "North on Riverside"
