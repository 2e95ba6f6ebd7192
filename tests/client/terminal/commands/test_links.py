import click
import pytest

from samedeal_client.cli import main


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
