import asyncio
import sys

import pytest
from click.testing import CliRunner

from samedeal_bots.cli import main
from samedeal_client import Client, Deal
from samedeal_engine import deal
from tests.engine.drawing import code_blocks

_, _, DOCUMENTED_BOT, _, RACER = code_blocks("clients/engine.md")


@pytest.fixture
def run_bot(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def run(source, *arguments):
        (tmp_path / "bot.py").write_text(source, encoding="utf-8")
        return CliRunner().invoke(main, [str(tmp_path / "bot.py"), *arguments])

    return run


def bot(body):
    return f"from samedeal_engine import *\ndef choose(game, board, redeals_left):\n    {body}\n"


def test_the_documented_bot_is_short_and_wins(run_bot):
    assert len(DOCUMENTED_BOT.splitlines()) < 30
    result = run_bot(DOCUMENTED_BOT, "FreeCell", "--deals", "1-6")
    assert result.exit_code == 0
    assert result.stdout.startswith("Won 6 of 6 (100%)")
    assert "Moves in a win: median" in result.stdout


async def test_the_documented_bot_wins_a_race(server, tmp_path):
    (tmp_path / "bot.py").write_text(DOCUMENTED_BOT, encoding="utf-8")
    (tmp_path / "race_bot.py").write_text(RACER, encoding="utf-8")
    host = Client(server.url)
    await host.sign_up("North")
    race = await host.create_race("freecell", seats=1, deal=Deal(number=2), bots=True)
    racer = await asyncio.create_subprocess_exec(
        sys.executable, tmp_path / "race_bot.py", f"{server.url}/r/{race.code}"
    )
    assert await racer.wait() == 0
    (result,) = (await host.race(race.code)).standings
    assert (result.name, result.bot_account, result.state) == ("Search Bot", True, "won")


def test_a_bot_sees_only_what_a_player_sees_and_may_give_up(run_bot):
    body = "assert set(board['stock']) <= {'??'}; return Draw() if redeals_left else []"
    result = run_bot(bot(body), "candike", "--deals", "5..7")
    assert result.exit_code == 0
    assert result.stdout.startswith("Won 0 of 3 (0%)")
    assert result.stdout.endswith("Not won: 5, 6, 7\n")


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return board['t9']", ["move 1, the bot raised KeyError('t9')", 'bot.py", line 3']),
        ("return [Move('t1', 'f')]", ["is not legal: the foundation needs the Ace of spades next"]),
        ("return [Move('t1', 'c', '1')]", ["is not legal"]),
        ("return '1a'", ["returned '1a', not a Move"]),
        ("return [Move('t1', 'c'), Undo()]", ["move 101, the bot is in a loop"]),
        ("while True: yield Restart()", ["it has made 5,000 moves"]),
    ],
)
def test_a_fault_is_explained_with_its_deal_and_position(run_bot, body, said):
    result = run_bot(bot(body))
    assert result.exit_code == 1
    for words in ["in deal 1, ", deal("freecell", 1).layout, *said]:
        assert words in result.stderr
    assert "runner.py" not in result.stderr


def test_a_game_and_deals_are_read_as_people_type_them(run_bot):
    result = run_bot(bot("assert game == 'bakers-game'"), "Baker's Game", "--deals", "#999 – 1,000")
    assert result.stdout.endswith("Not won: 999, 1000\n")


def test_an_interrupt_shows_where_the_bot_was_and_reports_so_far(run_bot):
    result = run_bot(bot("if board['t1'][0] != 'JD': raise KeyboardInterrupt"))
    assert result.exit_code == 130
    assert "Stopped in deal 2" in result.stderr
    assert 'bot.py", line 3' in result.stderr
    assert result.stdout.startswith("Won 0 of 1")


@pytest.mark.parametrize(
    ("source", "arguments", "said"),
    [
        ("def choose(:", [], "SyntaxError"),
        (bot("pass"), ["--function", "play"], "has no function play"),
        (bot("pass"), ["--deals", "9-1"], "as in 1-100"),
        (bot("pass"), ["--deals", "many"], "as in 1-100"),
        (bot("pass"), ["chess"], "double-forecell"),
    ],
)
def test_a_run_that_cannot_start_says_why(run_bot, source, arguments, said):
    result = run_bot(source, *arguments)
    assert result.exit_code
    assert said in result.stderr
