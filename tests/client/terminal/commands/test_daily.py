import re

from samedeal_client import Client
from tests.support.features.daily import pass_days, play_daily
from tests.support.wire import eventually


async def test_a_daily_left_running_at_midnight_is_resumed(server, account):
    server.clock.advance(12 * 60 * 60 - 300)
    await account.run("daily", "freecell", lines=["1c"])
    server.clock.advance(300)
    assert "FreeCell from before midnight is still running" in await account.run("daily")
    resumed = await account.run("daily", "freecell", lines=["u", "resign"])
    assert re.search(r"daily 2031-03-12\n.*\n.*resigned +\d+ +2 ", resumed)
    assert "For 2031-03-12 you are number 1 of 1" in resumed
    assert await account.run("daily", "freecell", "--share", "--date", "2031-03-12") in resumed


async def test_the_daily_is_played_once_and_reaches_the_boards(account):
    assert re.search(r"FreeCell +not played", await account.run("daily"))
    played = await account.run("daily", "freecell", "--name", "North", lines=["1c", "resign"])
    assert "sealed" in played
    assert await account.run("daily", "freecell", "--share") in played
    assert "You have played" in await account.run("daily", "freecell")
    assert re.search(r">  1  North", await account.run("leaderboard", "freecell"))
    assert re.search(r">  1  North", await account.run("leaderboard", "WEEK", "freecell"))


async def test_yesterdays_daily_can_be_played_from_the_archive(server, account):
    played = await account.run("daily", "freecell", lines=["1c", "resign"])
    day = re.search(r"daily (\S+)", played)[1]
    server.clock.advance(24 * 60 * 60)
    await eventually(lambda: Client(server.url).archive("freecell"))
    assert re.search(rf"{day} +\w+ +1", await account.run("daily", "freecell", "--archive"))
    again = await account.run("daily", "freecell", "--date", day, lines=["1c"])
    first_row = re.compile(r" 7 +8\n(.*)")
    assert first_row.search(again)[1] == first_row.search(played)[1]


async def test_a_result_is_compared_with_the_days_and_looked_back_on(server, account):
    await play_daily(server, await server.guest("South"), seconds=100)
    await play_daily(server, await server.guest("West"), moves=0)
    featured = (await Client(server.url).today()).featured
    assert f"daily {featured}" in await account.run("daily")
    played = await account.run("daily", "freecell", "--name", "North", lines=["1c", "resign"])
    assert re.search(r"> +unsolved +2 +#{30}\nAhead of 50% of 2 other players", played), played
    overall = await account.run("leaderboard", "Overall")
    assert re.search(r"Overall · 2031-03-12 · 3 players\n.*\n +1  South", overall)
    assert "South" not in await account.run("leaderboard", "overall", "week", "--following")

    await pass_days(server)
    assert "number 2 of 3. To compare with the winner" in await account.run("daily")
    month = await account.run(f"{server.url}/daily/calendar?date=2031-03-12")
    assert "10  11  12- 13" in month
    assert re.search(r"FreeCell +2 +3 +33% +1:4\d", month)
    assert re.search(r"3 +33% +1:4\d", await account.run("daily", "freecell", "--archive"))
