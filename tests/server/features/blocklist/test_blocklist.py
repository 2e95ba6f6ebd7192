import pytest

from samedeal_server.features.blocklist import queries
from samedeal_server.features.players.taken_queries import give_back, take_away
from tests.support.features.people import PASSWORD, claimed, operate

BLOCKLIST = "/api/moderation/blocklist"


@pytest.fixture
async def moderator(server):
    north, _ = await claimed(server, "North")
    await operate(server, "player", "promote", north.id)
    return north


async def passing(server, *names):
    answers = {name: await server.request("POST", "/api/players", {"name": name}) for name in names}
    return [name for name, answer in answers.items() if answer.status == 201]


async def test_a_moderator_blocks_and_allows_words_and_undoes_it(server, moderator):
    names = (
        "Turnip",
        "xTURN1Px",
        "The Turn1p",
        "Turnips",
        "Dick",
        "Kike West",
        "K1ke",
        "Kike Shit",
    )
    at_first = await passing(server, *names)
    assert at_first == list(names[:5])

    rules = {" TURNIP ": "blocked", "dick": "blocked", "Kike": "allowed"}
    for word, rule in rules.items():
        body = {"word": word, "rule": rule, "reason": "asked for"}
        assert (await server.post(BLOCKLIST, body, by=moderator))["before"] == "default"
    assert await passing(server, *names) == ["xTURN1Px", "Turnips", "Kike West"]
    words = (await server.get(BLOCKLIST, by=moderator))["words"]
    assert [each["word"] for each in words] == ["Kike", "dick", "TURNIP"]
    verdict = await server.get(f"{BLOCKLIST}/check?name=a+turnip", by=moderator)
    assert verdict["refusal"].startswith("'turnip' is on this site's blocklist")

    for word, rule in rules.items():
        body = {"word": word.lower(), "rule": "default"}
        assert (await server.post(BLOCKLIST, body, by=moderator))["before"] == rule
    assert await passing(server, *names) == at_first
    log = "SELECT action, name, actor_id, reason FROM audit_log WHERE kind = 'word' ORDER BY id"
    assert (await server.sql(log))[2:4] == [
        ("allow_word", "Kike", moderator.id, "asked for"),
        ("reset_word", "turnip", moderator.id, None),
    ]


async def test_a_change_that_would_do_nothing_is_refused(server, moderator, monkeypatch):
    monkeypatch.setattr(queries, "MAX_WORDS", 1)
    await server.post(BLOCKLIST, {"word": "turnip"}, by=moderator)
    for body, code in [
        ({"word": " "}, "bad_name"),
        ({"word": "..."}, "bad_name"),
        ({"word": "x" * 33}, "bad_name"),
        ({"word": "swede", "rule": "default"}, "not_found"),
        ({"word": "swede"}, "limit_reached"),
    ]:
        assert (await server.request("POST", BLOCKLIST, body, by=moderator)).body["code"] == code
    await server.post(BLOCKLIST, {"word": "Turnip", "rule": "allowed"}, by=moderator)


async def test_the_command_line_changes_a_running_server(server):
    assert "unchanged" in await operate(server, "blocklist", "list")
    await operate(server, "blocklist", "block", "red turnip", "1488", "🥕")
    assert await passing(server, "RedTurnip", "Turnip", "West1488", "West 🥕") == ["Turnip"]
    assert "blocked  red turnip" in await operate(server, "blocklist", "list")
    assert "blocklist" in await operate(server, "blocklist", "check", "Red-Turnip", exit_code=1)
    assert "(was blocked)" in await operate(server, "blocklist", "reset", "RED TURNIP")
    assert "passes" in await operate(server, "blocklist", "check", "Red-Turnip")


async def test_a_ban_takes_a_name_from_newcomers_but_not_from_its_other_bearers(server):
    abuser, namesake = await server.guest("Sam"), await server.guest("Sam")
    names = ("Sam", "SAM", "Ѕаm", "S.a.m", "S4m", "Sam K", "Sam 2")
    await operate(server, "player", "ban", abuser.id)
    assert await passing(server, *names) == ["Sam K", "Sam 2"]
    assert (await server.request("PATCH", "/api/me", {"name": "Sam"}, by=namesake)).status == 200
    await operate(server, "player", "unban", abuser.id)
    assert await passing(server, *names) == list(names)


async def test_allowing_a_name_frees_it_until_it_is_taken_away_again(server):
    abuser = await server.guest("Sam")
    await operate(server, "player", "ban", abuser.id)
    await operate(server, "blocklist", "allow", "sam")
    await operate(server, "player", "ban", (await server.guest("Sam")).id)
    assert await passing(server, "Sam") == []


async def test_a_name_that_was_taken_away_outlasts_its_bearer_until_it_is_given_back(server):
    south, _ = await claimed(server, "South")
    await server.database.write(take_away, "South", south.id, server.clock.now())
    await server.post("/api/me/delete", {"password": PASSWORD}, by=south)
    assert await passing(server, "S0UTH") == []
    await server.database.write(give_back, "South", south.id)
    assert await passing(server, "S0UTH") == ["S0UTH"]
