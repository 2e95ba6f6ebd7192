import re

STOCK_GAMES = ("athena", "munger")


async def test_unfinished_games_are_listed_with_the_way_back(account):
    games = [await account.run("solo", game, "--deal", "1", lines=["d"]) for game in STOCK_GAMES]
    listed = await account.run("unfinished")
    for game, output in zip(STOCK_GAMES, games, strict=True):
        way_back = re.search(r"join \w+", output)[0]
        assert re.search(rf"{game} +practice +running +{way_back}", listed)


async def test_a_renamed_guest_keeps_their_results(account):
    await account.run("solo", "athena", "--deal", "1", lines=["d", "resign"])
    await account.run("rename", "Brisk", "Otter")
    assert "athena" in await account.run("history", "--name", "brisk otter")
