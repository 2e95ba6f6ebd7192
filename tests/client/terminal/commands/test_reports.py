"""Reporting through the `samedeal` command."""

from tests.support.features.moderation import new_moderator
from tests.support.features.tournaments import guests, new_cup


async def test_each_kind_of_subject_is_reported_by_its_id_or_link(server, account):
    north, east = await guests(server, 2)
    cup = await new_cup(server, north, north, east, format="league", rounds=1)
    code = await cup.play(north, east, scoring=2)
    await cup.until(status="finished")
    club = await server.post("/api/clubs", {"name": "Lunch Break"}, by=east)

    async def report(*words, status=0):
        return await account.run("report", *words, "--reason", "Please look", status=status)

    for words in (
        [north.id.upper()],
        [f"see {server.url}/players/{east.id}."],
        ["east", "--race", code.lower()],
        [f"{server.url}/tournaments/{cup.id}"],
        [f"{server.url}/clubs/join/{club['invitation']}"],
    ):
        assert "Thank you" in await report(*words)
    assert f"report NAME --race {code}" in await report(f"{server.url}/r/{code}", status=1)
    assert "not to a player" in await report(f"{server.url}/daily", status=1)
    assert "neither a recent opponent" in await report("Nobody", status=1)

    queue = await (await new_moderator(server)).queue()
    assert sorted((each["kind"], each["id"], each["player"]) for each in queue) == sorted(
        [
            ("player", north.id, north.id),
            ("player", east.id, east.id),
            ("result", code, east.id),
            ("tournament", cup.id, north.id),
            ("club", club["id"], east.id),
        ]
    )
