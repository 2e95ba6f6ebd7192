import re

from tests.support.features.counts import recount
from tests.support.features.matches import matched


async def test_your_own_place_is_shown_beside_any_page(account):
    await account.run("daily", "freecell", "--name", "North", lines=["1c", "resign"])
    await account.run("daily", "freecell", "--name", "South", lines=["", "d", "resign"])
    page = await account.run("leaderboard", "freecell", "--limit", "1", "--name", "South")
    assert re.search(r"1  North.*\n +…\n>  2  South", page), page


async def test_the_ladder_lists_those_who_qualify(server, account):
    code, _ = await matched(server, *(guests := [await server.guest(n) for n in ("West", "East")]))
    west, east = await server.start(code, *guests)
    await west.play(await server.winning_line(code))
    await east.tell("resign")
    assert "0 players\nA place takes" in await account.run("ladder", "freecell")
    await server.sql("UPDATE ratings SET on_ladder = true")
    await recount(server)
    assert re.search(r"1  West +15\d\d +1\n +2  East", await account.run("ladder", "freecell"))
    assert "0 players" in await account.run("ladder", "freecell", "--claimed")
