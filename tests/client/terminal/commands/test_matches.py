"""Quick matches, ghosts and ratings, through the `samedeal` command."""

import re

from tests.client.samples import LINE, ON_THE_KNOWN_DEAL
from tests.support.features.matches import matched, queue
from tests.support.wire import eventually


async def someone_queues(server):
    await eventually(lambda: server.sql("SELECT 1 FROM tickets"))


async def test_two_people_are_matched_and_see_their_ratings_change(account):
    north = await account.open("quick", "FreeCell", "--name", "North")
    south = await account.open("quick", "freecell", "--name", "South")
    north.type("1c", "resign")
    south.type("1c", "resign")
    await north.line_with("South: resigned")
    await south.line_with("North: resigned")
    outputs = [await north.end(), await south.end()]
    changes = [re.search(r"Your rating: 1500 → (\d+) \(([-+]\d+)\)", each) for each in outputs]
    assert [int(each[1]) - int(each[2]) for each in changes] == [1500, 1500]

    rating, change = changes[0].groups()
    assert re.search(rf"FreeCell .* {rating}\?", await account.run("best", "--name", "North"))
    page = await account.run("best", "freecell", "--name", "South", "--player", "north")
    assert re.search(rf"South +{re.escape(change)} +{rating}", page)


async def test_when_the_other_does_not_come_the_wait_goes_on_and_no_typed_move_is_lost(
    server, account
):
    north = await account.open("quick", "freecell", "--name", "North")
    north.type("1c", "resign")
    await someone_queues(server)
    await queue(server, await server.guest("Absent"))
    await north.line_with("North: ready")
    server.clock.advance(20)
    await north.line_with("back in the queue")
    code, _ = await matched(server, south := await server.guest("South"))
    await server.start(code, south)
    assert re.search(r"North +resigned +\d+ +1 ", await north.end())


async def test_the_first_win_leaves_a_minute_and_new_finds_another_opponent(server, account):
    north = await account.open("quick", "freecell", "--name", "North")
    await someone_queues(server)
    code, _ = await matched(server, south := await server.guest("South"))
    (winner,) = await server.start(code, south)
    await winner.play(await server.winning_line(code))
    await north.line_with("South has won. You have")
    server.clock.advance(60)
    await north.line_with("North: forfeit")
    north.type("new")
    assert "after 1 rated race, provisional" in await north.line_with("your rating is")
    assert "You left the queue." in await north.end()


async def test_someone_alone_takes_the_offer_and_races_a_labelled_bot(server, account):
    north = await account.open("quick", "freecell")
    await someone_queues(server)
    server.clock.advance(5)
    await north.line_with("g races a ghost")
    north.type("g", "1c", "resign")
    assert re.search(r"against a bot\n.*\[bot\]", await north.end(), re.DOTALL)


async def test_new_after_a_ghost_brings_another(account):
    output = await account.run("ghost", "freecell", lines=["1c", "resign", "new", "1c", "resign"])
    assert len(set(re.findall(r"Beat my run: (\S+)", output))) == 2


async def test_a_friend_races_the_run_behind_a_link(account):
    won = await account.run("solo", "freecell", "--name", "North", *ON_THE_KNOWN_DEAL, lines=LINE)
    link = re.search(r"Beat my run: (\S+)", won)[1]
    del account.environment["SAMEDEAL_SERVER"]
    output = await account.run("join", link, "--name", "South", lines=["1c", "resign"])
    assert "North won in" in output
    assert re.search(r"1  \[ghost\] North", output)


async def test_the_lobby_leads_to_someone_who_waits_in_several_queues(server, account):
    assert "Nobody is waiting, and no race is listed." in await account.run("lobby")
    host = await server.guest("Host")
    listed = await server.new_race(host, seats=2, listed=True, first_to=3)
    unlisted = await server.new_race(host, seats=2)
    for code in (listed, unlisted):
        await server.connect(code, host)
    north = await account.open("quick", "freecell", "Baker's", "Game", "--name", "North")

    async def full_listing():
        listing = await account.run("lobby")
        return "quick bakers-game" in listing and listed in listing and listing

    listing = await eventually(full_listing)
    assert re.search(rf"FreeCell +Host +1/2 +open +join {listed}\n  first to 3", listing)
    assert unlisted not in listing
    south = await account.open("quick", "bakers-game", "--name", "South")
    for each in (north, south):
        await each.line_with("Baker's Game (Kings only)")


async def test_the_lobby_offers_no_seat_in_a_match_that_has_begun(server, account):
    first, second = await server.running_race(2, first_to=2, listed=True)
    await server.sql("UPDATE races SET seats = 8")
    await server.restart()
    for guest in first.guest, second.guest:
        await (await server.connect(first.code, guest)).tell("resign")
    code = (await server.post(f"/api/races/{first.code}/rematch", by=first.guest))["code"]
    assert f"watch {code}" in await account.run("lobby")
