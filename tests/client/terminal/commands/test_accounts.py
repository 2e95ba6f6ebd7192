"""Signing in and out through the `samedeal` command."""

import re

import pytest

from samedeal_client.terminal.session import _ANIMALS
from tests.support.features.people import operate
from tests.support.process import run_command

PASSWORD = " eight spades "


@pytest.fixture
def elsewhere(account, tmp_path):
    """Runs a command on a second machine."""

    async def run(*arguments, **options):
        account.environment["SAMEDEAL_HOME"] = str(tmp_path / "elsewhere")
        try:
            return await account.run(*arguments, **options)
        finally:
            account.environment["SAMEDEAL_HOME"] = str(account.home)

    return run


async def claim_north(account):
    claimed = await account.run("claim", "North", lines=[PASSWORD])
    return re.search(r"Recovery code: (\S+)", claimed)[1]


async def test_a_claim_keeps_results_and_boards_mark_it(account):
    await account.run("daily", "freecell", lines=["1c", "resign"])
    await account.run("daily", "freecell", "--name", "South", lines=["1c", "resign"])
    code = await claim_north(account)
    kept = (account.home / "guests.json").read_text()
    assert code not in kept
    assert PASSWORD not in kept
    board = await account.run("leaderboard", "freecell")
    assert re.search(r">✓  \d  North", board)
    assert re.search(r"\n    \d  South", board)
    assert "· 1 player\n" in await account.run("leaderboard", "freecell", "week", "--claimed")


async def test_signing_in_puts_the_account_before_a_guest_who_bore_its_name(account, elsewhere):
    await elsewhere("solo", "athena", "--deal", "1", "--name", "North")
    await claim_north(account)
    await elsewhere("login", "north", lines=["not the one"], status=1)
    guest = re.search(
        r"(North #\d+) is still here", await elsewhere("login", "north", lines=[PASSWORD])
    )[1]
    assert "North · claimed name" in await elsewhere("best")
    assert "signed out here" in await elsewhere("logout")
    assert f"{guest} · guest" in await elsewhere("best")


async def test_signing_out_everywhere_ends_a_game_with_one_line(account, elsewhere):
    await claim_north(account)
    game = await account.open("solo", "athena", "--deal", "1")
    await game.line_with("North: playing")
    await elsewhere("login", "North", lines=[PASSWORD])
    await elsewhere("logout", "--everywhere")
    assert "samedeal login North" in await game.line_with("Error: North was signed out")
    await game.end(status=1)
    assert "samedeal login North" in await account.run("solo", "athena", status=1)


async def test_a_recovery_code_sets_a_password_and_is_replaced(account, elsewhere):
    code = await claim_north(account)
    recovered = await elsewhere("recover", "North", lines=[code.lower(), "nine hearts"])
    assert re.search(r"Recovery code: (\S+)", recovered)[1] != code
    assert "Signed in as North" in await account.run("login", "North", lines=["nine hearts"])


async def test_a_refused_name_is_explained_unless_the_command_made_it_up(account, server):
    assert "its staff" in await account.run("solo", "athena", "--name", "4dmin", status=1)
    await operate(server, "blocklist", "block", *_ANIMALS)
    await account.run("solo", "athena", "--deal", "1")
    assert await server.sql("SELECT count(*) FROM players WHERE name LIKE 'Guest %'") == [(1,)]


async def test_a_claimed_name_is_not_given_to_a_guest_and_a_guest_cannot_sign_out(
    account, elsewhere
):
    await claim_north(account)
    assert "login north" in await elsewhere("solo", "athena", "--name", "north", status=1)
    await elsewhere("solo", "athena", "--deal", "1")
    assert "no way back in" in await elsewhere("logout", status=1)


async def test_a_ban_ends_the_wait_with_one_line(account, database_url):
    waiting = await account.open("quick", "athena", "--name", "North")
    await waiting.line_with("Looking for an opponent")
    status, output = await run_command("player", "ban", "North", database=database_url)
    assert status == 0, output
    await waiting.line_with("Error: North is banned")
    await waiting.end(status=1)
