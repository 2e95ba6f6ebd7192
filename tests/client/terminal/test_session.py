import json

import pytest

from samedeal_client import (
    ClientError,
)
from samedeal_client.terminal.session import find_game, find_games
from samedeal_engine.rules import GAMES
from tests.client.samples import game_named


@pytest.mark.parametrize(
    ("typed", "game"),
    [
        ("Baker's Game", "bakers-game"),
        ("Baker’s", "bakers-game"),
        ("FREECELL", "freecell"),
        ("free cell", "freecell"),
        ("double_forecell", "double-forecell"),
    ],
)
def test_game_names_are_forgiving(typed, game):
    assert find_game([game_named(each) for each in GAMES], typed).id == game


@pytest.mark.parametrize(
    ("typed", "games"),
    [
        ("free cell", ["freecell"]),
        ("Baker's Game double forecell ath", ["bakers-game", "double-forecell", "athena"]),
        ("freecell,athena, FreeCell", ["freecell", "athena"]),
        ("Any", list(GAMES)),
    ],
)
def test_several_games_are_told_apart(typed, games):
    assert [game.id for game in find_games(list(map(game_named, GAMES)), typed)] == games


@pytest.mark.parametrize("typed", ["", "spider", "!"])
def test_an_unknown_game_lists_the_known_ones(typed):
    with pytest.raises(ClientError, match="choose from candike, athena"):
        find_game([game_named(each) for each in GAMES], typed)
    with pytest.raises(ClientError, match="choose from candike, athena"):
        find_games([game_named(each) for each in GAMES], typed)


async def test_a_token_that_the_server_forgot_gives_a_new_guest_once(server, account):
    account.home.mkdir()
    forgotten = {server.url: [{"id": "gone", "name": "North", "token": "unknown"}]}
    (account.home / "guests.json").write_text(json.dumps(forgotten))
    arguments = ("solo", "athena", "--deal", "1")
    assert "no longer knows North" in await account.run(*arguments)
    assert "no longer knows" not in await account.run(*arguments)
