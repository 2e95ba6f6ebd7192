"""Opening, joining, watching and replaying races through the `samedeal` command."""

import re

import msgspec
import pytest

from samedeal_client import Action, Client, Guest
from samedeal_client.terminal.guests import GuestFile
from samedeal_client.terminal.notation import format_action
from tests.client.samples import LINE, ON_THE_KNOWN_DEAL, typed


async def open_race(account, *arguments):
    host = await account.open("race", "FreeCell", *arguments)
    return host, (await host.line_with("Race code:")).split()[-1]


async def finished_race(account):
    """North wins and South resigns after one move."""
    north, code = await open_race(account, "--name", "North", *ON_THE_KNOWN_DEAL)
    north.type(*LINE)
    await account.run("join", code.lower(), "--name", "South", lines=["1C", "resign"])
    await north.end()
    return code, north.output


async def test_two_people_on_one_account_race_and_can_look_back(account):
    code, output = await finished_race(account)
    assert re.search(r">  1  North +won +52 .*\n +2  South +resigned", output)
    history = await account.run("history")
    assert re.search(
        rf"{code} +1/2 +won.*\n  race · against South · deal {ON_THE_KNOWN_DEAL[1]}", history
    )
    assert re.search(r"North +0 +1 +0", await account.run("versus", "north", "--name", "south"))
    assert re.search(r"FreeCell +1 +1", await account.run("best"))


async def test_a_replay_lists_timed_moves_and_is_saved_as_the_server_gave_it(
    server, account, tmp_path
):
    code, _ = await finished_race(account)
    link = f"{server.url}/r/{code}"
    assert re.search(
        r"1 +0:\d\d\.\d\d +1 c", await account.run("replay", link, "--player", "south")
    )
    await account.run("replay", code, "--save", str(tmp_path / "race.json"))
    assert (tmp_path / "race.json").read_bytes() == await Client(server.url).replay_json(code)


async def test_a_second_terminal_as_the_same_guest_is_told_how(account):
    host, code = await open_race(account)
    (line,) = (await account.run("join", code, status=1)).splitlines()
    assert "another terminal: add --name" in line
    await account.run("join", code, "--take-over")
    assert "--take-over" in await host.line_with("you joined this race somewhere else")
    await host.end(status=1)


async def test_leaving_says_how_to_come_back_to_the_same_board(account):
    left = await account.run("solo", "athena", "--deal", "1", "--name", "North", lines=["d", "q"])
    way_back = re.search(r"To come back: samedeal (.*)", left)[1].split()
    assert "d stock 21" in await account.run(*way_back)


async def test_refusals_and_typing_errors_are_shown_and_play_goes_on(account):
    output = await account.run("solo", "candike", "--deal", "1", lines=["22", "huh", "1"])
    assert "The card is already on that pile." in output
    assert "'huh' is not a move" in output
    assert re.search(r"playing +[1-9] +1 ", output)


async def test_auto_play_is_on_unless_turned_off(account):
    arguments = ("solo", "candike", "--deal", "1")
    assert re.search(r"playing +2 +1 ", await account.run(*arguments, lines=["d"]))
    assert re.search(r"playing +0 +1 ", await account.run(*arguments, lines=["auto", "d"]))


async def test_a_fresh_deal_is_checked_against_its_commitment_in_each_round(account):
    lines = ["1c", "resign", "rematch", "1c", "resign"]
    output = await account.run("solo", "freecell", lines=lines)
    assert len(set(re.findall(r"Deal (\w+) matches the server's commitment", output))) == 2


async def test_following_hints_wins(account):
    game = await account.open("solo", "freecell", *ON_THE_KNOWN_DEAL)
    game.type(*LINE[:-1], "hint")
    game.type((await game.line_with("Hint:")).removeprefix("Hint:").strip())
    assert re.search(r"won +52", await game.end())


async def test_a_spectator_stays_to_the_end(account):
    host, code = await open_race(account, "--seats", "any", "--deal", "1", "--name", "札遊び")
    watcher = await account.open("watch", code)
    await watcher.line_with("1 seated")
    host.type("start", "1c", "resign")
    assert re.search(r"1  札遊び +resigned", await watcher.end())


async def test_a_host_removes_a_player_who_is_told_so(account):
    host, code = await open_race(account, "--seats", "3", "--name", "North")
    other = await account.open("join", code, "--name", "Brisk Otter")
    await host.line_with("Brisk Otter: waiting")
    host.type("remove nobody", "Remove brisk  otter")
    await other.line_with("The host has removed you.")
    host.type("readmit BRISK otter")
    await other.line_with("The host has let you back.")
    assert "Type remove and the name of another player" in await host.end()


async def test_a_host_who_watches_ends_the_round(server, account):
    host, code = await open_race(account, "--seats", "any", "--deal", "1", "--watch")
    pupil = await account.open("join", code, "--name", "South")
    pupil.type("1c")
    await host.line_with("South: ready")
    host.type("start")
    await host.line_with("Type end")
    host.type("end")
    await pupil.line_with("The host has ended the round. You have 0:1")
    server.clock.advance(15)
    assert re.search(r"South +(timed out|forfeit)", await host.end())


async def test_only_a_member_can_watch_an_attempt_in_a_clubs_event(server, account):
    member = await server.guest("North")
    club = await server.post("/api/clubs", {"name": "Class"}, by=member)
    event = {"name": "Cup", "games": ["athena"], "closes_at": "2031-03-13T12:00:00Z"}
    event = await server.post(f"/api/clubs/{club['id']}/events", event, by=member)
    code = (await server.post(f"/api/events/{event['id']}/deals/1", by=member))["code"]
    assert "no race" in await account.run("watch", code, status=1)
    GuestFile(account.home).save(server.url, Guest(member.id, "North", member.token))
    assert "club event" in await account.run("watch", f"{server.url}/r/{code}.", lines=["q"])


async def test_resigning_in_a_lobby_costs_nothing_and_does_not_hang(account):
    assert "did not confirm" not in await account.run("race", "athena", lines=["resign"])
    assert "did not confirm" not in await account.run("daily", "athena", lines=["resign"])
    assert re.search(r"Athena +not played", await account.run("daily"))


@pytest.mark.parametrize(
    ("seconds", "why"), [(0, "faster than a person"), (30, "A moderator can confirm it")]
)
async def test_a_result_that_fair_play_holds_says_why(serve, server, account, seconds, why):
    await server.stop()
    strict = await serve(fair_play=True, frozen=True)
    arguments = ("--server", strict.url, "--no-auto")
    left = await account.run("solo", "freecell", *arguments, lines=["1c", "u"])
    code = re.search(r"join (\w+)", left)[1]
    line = [
        format_action(msgspec.convert(step, Action)) for step in await strict.winning_line(code)
    ]
    strict.clock.advance(seconds)
    output = await account.run("join", code, *arguments, lines=line)
    assert "Fair play: " in output
    assert why in " ".join(output.split())


async def a_match(server, account, *options):
    """North's and South's terminals, after North has won the first race of a match to two wins."""
    arguments = "race", "freecell", "--first-to", "2", *ON_THE_KNOWN_DEAL, *options
    north = await account.open(*arguments, "--name", "North")
    code = (await north.line_with("Race code")).split()[-1]
    south = await account.open("join", code, "--name", "South")
    north.type(*LINE)
    south.type(LINE[0], "resign")
    for each in (north, south):
        await each.line_with("First to 2: North 1, South 0. Match point.")
    return code, north, south


async def test_a_match_goes_from_race_to_race_under_its_house_rules(server, account):
    options = "--no-undo", "--last-call", "2m", "--listed", "--boards", "Everyone"
    code, north, south = await a_match(server, account, *options)
    assert "House rules: no undo.\nThe first win leaves the others 2:00." in south.output
    assert (await server.race(code))["listed"]
    north.type("")
    await south.line_with("North won the last race.")
    await south.line_with("or you forfeit")
    south.type("", "u")
    await south.line_with("The house rules allow no undo.")
    await north.line_with("South: playing")
    north.type(*map(typed, await server.winning_line((await server.race(code))["rematch"])))
    await south.line_with("North: won")
    south.type("resign")
    await north.line_with("You win the match: North 2, South 0.")
    assert "North wins the match: North 2, South 0." in await south.end()


async def test_someone_who_does_not_come_back_forfeits_the_match(server, account):
    _, north, south = await a_match(server, account)
    await south.end()
    north.type("")
    await north.line_with("Whoever is not ready within")
    server.clock.advance(120)
    await north.line_with("You win the match by forfeit")
    assert "To come back" not in await north.end()


async def test_a_host_announces_and_watches_a_board_and_a_player_mutes_them(account):
    arguments = "race", "freecell", "--deal", "1", "--watch", "--boards", "host", "--name", "Host"
    host = await account.open(*arguments)
    code = (await host.line_with("Race code")).split()[-1]
    north = await account.open("join", code, "--name", "North")
    south = await account.open("join", code, "--name", "South")
    south.type("mute")
    await south.line_with("announcements are off")
    await north.line_with("The host can watch every board")
    host.type("announce Two MINUTES, please", "gl")
    await north.line_with("Host announces: Two MINUTES, please")
    await north.line_with("Host: Good luck!")
    north.type("1c", "watch south")
    south.type("")
    await north.line_with("No board is open to you now.")
    host.type("watch north")
    assert (await host.line_with("6♠")).split()[0] == "6♠"  # It is in the first cell.
    assert "Host: " not in await south.end()
    assert "announces" not in south.output


async def test_a_host_allows_bots_and_sees_which_player_is_one(server, account):
    north = await account.open("race", "freecell", "--bots", *ON_THE_KNOWN_DEAL, "--name", "North")
    code = (await north.line_with("Race code")).split()[-1]
    north.type(*LINE)
    [bot] = await server.start(code, await server.bot("Robot"))
    await bot.tell("resign")
    output = await north.end()
    assert "Bots are allowed, so the race is unranked." in output
    assert "[bot] Robot" in output
