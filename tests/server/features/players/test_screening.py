import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import create_engine

from samedeal_client.terminal import session
from samedeal_engine.rules import GAMES
from samedeal_input import tidy_name
from samedeal_server.db.tables import metadata
from samedeal_server.features.players.screening.queries import refusal
from tests.support.features.people import PASSWORD, claimed, in_hours, new_club, operate
from tests.support.programs import CHECKOUT


def listed(text):
    return [name.strip() for name in text.split(",")]


STAFF = listed("""
    Admin, ADMIN, admins, Admin123, 1Admin, Аdmin, АDМIN, аdмin, 4dm1n, AdmIn, Admln, Adrnin, Ádmín,
    A d m i n, a.d.m.i.n, Ad min, Ad\u200dmin, Ａｄｍｉｎ, 𝐀𝐝𝐦𝐢𝐧, ᴀᴅᴍɪɴ, 🅰🅳🅼🅸🅽,
    Adminnn, xX_Admin_Xx,
    NorthAdmin, Admin North, theadmin, siteadmin2, M0derat0r, Модератор, 管理员, System, Site Owner,
    Samedeal, Same Deal, SAMEDEAL 2, Samedeal Official, samedealofficial, 5amedea1 Team, Staff,
    samedeal.org, The Real Samedeal, Samedeal World Cup, Samedeal Staff Berlin, Official, 0ff1cia1,
    Oak Hall, OakHall Support, oak-hall team, Adminn, Addmin North, Admiin, Moderatorr, Mod,
    Samedeal CEO, Samedeal Founder, Samedeal Offical
""")
STAFF_IF_A_PLAYER = listed("[MOD] North, North (staff), Official Chess Club, Staff Room League")
BLOCKED = listed("""
    fuck, FUCK, FuCk, f u c k, f.u.c.k, fu.ck, f*ck, fuuuuck, fuсk, ShitNorth, north_shit, Sh1t99,
    $hit, s1ut, sIut, SLUT, ass hole, a$$, cunts, wh0re, Big Dick, D1ck, white power, WhitePower88,
    Hitler, kurwa, СУКА, North 🖕, 卐
""")
PASSING = listed("""
    Dickens, Scunthorpe, Cockburn, Assange, Hancock, Penistone, Sussex, Cummings, Titus, Nazir,
    Dick, Dick Smith, Moby Dick, Fanny, Wang, Dong, Kuntz, Gay, Van Dyke, de Cock, Butt, Anaïs,
    Semen, Lolita, Shota, Regina, Anita, Lund, Ana L, Ana L., Chris Hit, B S, Anai, Pom Pom,
    Lesbian Card Club, Queer Aces, Trans Pride, Black Jack, Jewish Players, Deaf Muslim,
    Ace of Spades, Stock and Waste, Strip Jack Naked, Idiot's Delight, Scat, Hardcore Klondike,
    Sucks at Solitaire, Blue Tit, Cum Laude, Modest, Badminton, B a d m i n t o n, Model Railway,
    Stafford, System Shock, Team 1, Host, Bot 2, Cup XXX, Player 455, Room A55, Guest #717, ♠, 李伟,
    Samedeal Fans Berlin, Berlin Samedeal Cup, Samedeal Fan, Oak Hall 7B, Oak, Сергей, नेहा, ...,
    Mo D, Mo D., Mood, Good Mood Club, Manager
""")


@pytest.fixture(scope="module")
def why():
    """`why(name)` gives the message that refuses a name on a new site called Oak Hall, or ""."""
    engine = create_engine("sqlite://")
    metadata.create_all(engine)
    with engine.connect() as connection:

        def why(name, is_player=True):
            error = refusal(connection, tidy_name(name), "Oak Hall", None, is_player)
            return error.message if error else ""

        yield why
    engine.dispose()


@pytest.mark.parametrize("is_player", [True, False])
def test_what_is_refused_and_why(why, is_player):
    staff = STAFF + STAFF_IF_A_PLAYER * is_player
    passing = PASSING + STAFF_IF_A_PLAYER * (not is_player) + [g.name for g in GAMES.values()]
    assert [name for name in staff if "its staff" not in why(name, is_player)] == []
    assert [name for name in BLOCKED if "blocklist" not in why(name, is_player)] == []
    assert [name for name in passing if why(name, is_player)] == []


def test_the_refusal_quotes_the_word(why):
    assert why("North the Sh1t") == "'Sh1t' is on this site's blocklist; choose another name"
    assert why("North4dmin").startswith("'4dmin' could pass for this site or its staff")


def test_no_name_that_a_client_suggests_is_refused(why):
    source = (CHECKOUT / "client/web/app/identity.js").read_text()
    moods, animals = (
        re.search(f'{kind} = "(.+)"', source)[1].split() for kind in ("MOODS", "ANIMALS")
    )
    moods, animals = {*moods, *session._ADJECTIVES}, {*animals, *session._ANIMALS}
    names = [f"{mood} {animal}" for mood in moods for animal in animals]
    names += [f"Guest #{number}" for number in range(1000)]
    assert [name for name in names if why(name)] == []


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=20))
def test_no_other_word_hides_a_refused_one(why, other):
    assert why(f"Moderator {other}")
    assert why(f"{other} Bullshit")


async def test_every_route_that_sets_a_name_screens_it(serve):
    server = await serve(site_name="Oak Hall")
    north = await server.guest("North")
    club = f"/api/clubs/{(await new_club(server, north))['id']}"
    troll = await server.guest("Trouble Maker")
    await operate(server, "player", "ban", troll.id)
    for method, path, more in [
        ("POST", "/api/players", {}),
        ("POST", "/api/players", {"bot": True}),
        ("POST", "/api/session", {}),
        ("PATCH", "/api/me", {}),
        ("POST", "/api/me/claim", {"password": PASSWORD}),
        ("POST", "/api/clubs", {}),
        ("PATCH", club, {}),
        ("POST", f"{club}/events", {"games": ["freecell"], "closes_at": in_hours(server, 1)}),
        ("POST", "/api/tournaments", {"game": "freecell", "format": "league"}),
    ]:
        for name, error, cause in [
            ("OAK HALL", (400, "bad_name"), "its staff"),
            ("Shit Cup", (400, "bad_name"), "blocklist"),
            ("tr0uble.m4ker!", (409, "name_taken"), "a moderator took"),
        ]:
            answer = await server.request(method, path, {"name": name, **more}, by=north)
            assert (answer.error, cause in answer.body["message"]) == (error, True), (path, name)


async def test_a_name_from_before_the_rules_keeps_working(server):
    north = await server.guest("North")
    club = f"/api/clubs/{(await new_club(server, north))['id']}"
    await operate(server, "blocklist", "block", "north", "otters")
    assert (await server.request("PATCH", "/api/me", {"name": "North"}, by=north)).status == 200
    await server.post("/api/me/claim", {"password": PASSWORD}, by=north)
    await server.post("/api/tokens", {"name": "north", "password": PASSWORD})
    change = {"name": "Otters", "approval": True}
    assert (await server.request("PATCH", club, change, by=north)).body["approval"]


async def test_a_moderator_may_speak_for_the_site_but_not_swear(server):
    north, _ = await claimed(server, "North")
    await operate(server, "player", "promote", north.id)
    await server.post("/api/clubs", {"name": "Samedeal Official"}, by=north)
    for name, status in (("Admin", 200), ("Shit Admin", 400)):
        assert (await server.request("PATCH", "/api/me", {"name": name}, by=north)).status == status
