"""Tournaments, through the `samedeal` command."""

import re


async def a_league(server):
    organiser = await server.guest("West")
    body = {"name": "Friday Cup", "game": "freecell", "format": "league", "rounds": 2}
    made = await server.post("/api/tournaments", body | {"break_seconds": 0}, by=organiser)
    return made["id"], organiser


async def test_a_league_is_played_from_its_link_to_its_final_table(server, account):
    id_, organiser = await a_league(server)
    assert re.search(
        rf"Friday Cup .* {id_}\n +A league of 2 rounds", await account.run("tournament")
    )
    north = await account.open(f"<{server.url}/tournaments/{id_}>.", "--name", "North")
    south = await account.open("tournament", id_.upper(), "--name", "South")
    spectator = await account.open("tournament", id_, "--watch")
    for each in (north, south):
        await each.line_with("It starts when West says so. Stay here")
    await server.post(f"/api/tournaments/{id_}/start", by=organiser)
    for number in (1, 2):
        for each in (north, south):
            await each.line_with(f"round {number} of 2")
            await each.line_with("or you forfeit")
        north.type("1c", "resign")
        south.type("")
        await south.line_with("North: resigned")
        south.type("resign")
    await north.line_with("The tournament is over. North has won.")
    await south.line_with("You are number 2 of 2.")
    assert re.search(r"1  North +4 +2\n +2  South +0 +0", await spectator.end())


async def test_leaving_the_terminal_is_not_withdrawing(server, account):
    id_, _ = await a_league(server)
    assert "You are still in it" in await account.run("tournament", id_, lines=["q"])
    assert (await server.get(f"/api/tournaments/{id_}"))["entrants"] == 1
    assert "withdrawn from Friday Cup" in await account.run("tournament", id_, "--withdraw")
    assert (await server.get(f"/api/tournaments/{id_}"))["entrants"] == 0
