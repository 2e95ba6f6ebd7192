from datetime import date

import click
import pytest

from samedeal_client import BadAddress, ClientError, Deal, Draw, Move, Restart, Undo, parse_link
from samedeal_client.cli import main
from samedeal_client.links import parse_run_link, server_url
from samedeal_client.terminal.commands import options
from samedeal_client.terminal.notation import format_action, parse_action
from samedeal_client.terminal.session import find_game
from samedeal_engine.rules import GAMES
from tests.client.samples import game_named


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        ("35", Move("t3", "t5")),
        (" 3  5 ", Move("t3", "t5")),
        ("35 2", Move("t3", "t5", 2)),
        ("35X12", Move("t3", "t5", 12)),
        ("T3-T5-2", Move("t3", "t5", 2)),
        ("3", Move("t3", "f")),
        ("3C", Move("t3", "c")),
        ("3c2", Move("t3", "c2")),
        ("c25", Move("c2", "t5")),
        ("c110", Move("c1", "t10")),
        ("C2F", Move("c2", "f")),
        ("10", Move("t10", "f")),
        ("110", Move("t1", "t10")),
        ("101", Move("t10", "t1")),
        ("1 0", Move("t1", "t10")),
        ("w", Move("waste", "f")),
        ("R4", Move("reserve", "t4")),
        ("waste-fs", Move("waste", "fs")),
        ("３５ ×２", Move("t3", "t5", 2)),
        ("۳→۵\u200f", Move("t3", "t5")),
        ("3с", Move("t3", "c")),
        ("В", Draw()),
        ("D", Draw()),
        ("u", Undo()),
        ("Restart", Restart()),
    ],
)
def test_a_move_is_read_however_it_is_typed(typed, action):
    assert parse_action(typed, auto=False) == action


@pytest.mark.parametrize("typed", ["", "c", "345", "35 0", "35 1000", "hello", "3 to"])
def test_other_text_is_not_a_move(typed):
    assert parse_action(typed, auto=False) is None


@pytest.mark.parametrize("game", GAMES)
def test_any_hint_can_be_typed_back(game):
    rules = GAMES[game]
    for source in rules.sources:
        for target in (*rules.tableau_piles, *rules.cell_piles, "f", "c"):
            for count in (None, 1, 10) if target[0] == "t" else (None,):
                move = Move(source, target, count)
                assert parse_action(format_action(move), auto=False) == move


@pytest.mark.parametrize(
    ("typed", "server"),
    [
        ("acd-fhj", None),
        (" ACD FHJ\n", None),
        ("http://cards.test:8080/r/acdfhj", "http://cards.test:8080"),
        ("<HTTPS://Cards.test:443/Play/r/ACDFHJ/?from=chat#top>.", "https://cards.test/Play"),
        ("[::1]:9000/r/ACDFHJ/replay", "http://[::1]:9000"),
        ("ＡＣＤＦＨＪ。", None),
        ("Beat my run (https://cards.test/beat/ACDFHJ/3f9c)!", "https://cards.test"),
    ],
)
def test_a_code_or_a_link_is_read_as_pasted(typed, server):
    assert parse_link(typed) == (server, "ACDFHJ")


def test_a_link_to_a_run_is_read_as_pasted():
    typed = " <https://cards.test/patience/beat/acdfhj/3F9C/?from=chat>."
    assert parse_run_link(typed) == ("https://cards.test/patience", "ACDFHJ", "3f9c")
    assert parse_run_link("https://cards.test/r/ACDFHJ") is None


@pytest.mark.parametrize("typed", ["", "ACDFH", "http://cards.test/", "ftp://cards.test/r/ACDFHJ"])
def test_other_text_is_not_a_link(typed):
    with pytest.raises(BadAddress):
        parse_link(typed)


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        ("join Try it: http://a.test/daily/freecell. --no-auto", "daily freecell --no-auto"),
        ("http://a.test/quick/athena", "quick athena"),
        ("daily --limit 5 http://a.test/daily/athena", "daily athena --limit 5"),
        ("join http://a.test/leaderboards/munger/ladder", "ladder munger"),
        ("join http://a.test/leaderboards/munger?date=x", "leaderboard munger --date x"),
        ("join (http://a.test/players/3f9c)", "history --player 3f9c"),
        ("join http://a.test/r/ACDFHJ/watch", "watch http://a.test/r/ACDFHJ/watch"),
    ],
)
def test_a_link_to_any_page_runs_the_command_that_does_the_same(typed, command):
    name, _, rest = main.resolve_command(click.Context(main), typed.split())
    assert " ".join([name, *rest]) == f"{command} --server http://a.test"


@pytest.mark.parametrize("typed", ["rename a/daily", "join ACDFHJ --server a.test/clubs"])
def test_other_arguments_are_not_taken_for_links(typed):
    name, _, rest = main.resolve_command(click.Context(main), typed.split())
    assert [name, *rest] == typed.split()


def test_a_link_that_only_the_browser_can_follow_says_so():
    with pytest.raises(click.ClickException, match="only the browser"):
        main.resolve_command(click.Context(main), ["join", "http://a.test/clubs/join/ACDFHJ"])


@pytest.mark.parametrize("typed", ["", "http://", "cards.test:port", "a b", "http://[", "file:///"])
def test_other_text_is_not_a_server(typed):
    with pytest.raises(BadAddress, match="not a server's address"):
        server_url(typed)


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


@pytest.mark.parametrize("typed", ["", "spider", "!"])
def test_an_unknown_game_lists_the_known_ones(typed):
    with pytest.raises(ClientError, match="choose from candike, athena"):
        find_game([game_named(each) for each in GAMES], typed)


def test_times_and_deals_are_read_as_people_write_them():
    times = ["90", "90s", "10 min", "1H", "2:30"]
    assert [options.duration(each) for each in times] == [90, 90, 600, 3600, 150]
    assert options.deal("#11,982") == Deal(number=11982)
    assert options.deal("\u200f۶۱۷") == Deal(number=617)
    assert options.deal(f"“{'Ａ' * 32}”") == Deal(seed="a" * 32)
    assert (options.duration("１０ｍ"), options.seats("٤")) == (600, 4)
    assert options.day("۲۰۲۶/۲/۴") == date(2026, 2, 4)
    assert options.deal("1" * 32) == Deal(seed="1" * 32)


@pytest.mark.parametrize("read", [options.duration, options.deal, options.seats, options.day])
@pytest.mark.parametrize("typed", ["soon", "0", "9999999999"])
def test_a_bad_option_says_what_to_give(read, typed):
    with pytest.raises(click.BadParameter, match="give a"):
        read(typed)
