"""Prints the summary that stays on the screen after a race's window has closed."""

from contextlib import suppress

from samedeal_client.errors import ClientError
from samedeal_client.models import Race
from samedeal_client.records import Daily
from samedeal_client.terminal.names import disambiguate, shown_name
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import counted, say, table
from samedeal_client.terminal.views.dailies import distribution_lines
from samedeal_client.terminal.views.pages import fair_play_notice
from samedeal_client.terminal.views.ratings import rating_change
from samedeal_client.terminal.views.standings import mark, standings_table
from samedeal_client.terminal.views.terms import match_in_words


async def print_summary(
    session: TerminalSession, race: Race, commitment: str | None, online: bool
) -> None:
    """Prints the result. `race` is its latest state, and `commitment` the first one shown."""
    you = session.player_id
    me = race.standing_of(you)
    if race.status in ("running", "finished"):
        say(*standings_table(race, you), "")
        if me and me.held:
            say(fair_play_notice(me.held))
        say(*deal_check(race, commitment))
    say(*match_in_words(race, you))
    if race.status != "finished":
        if race.traits.rated and me and me.over:
            say("Your rating changes when the other player's game is over too.")
        return
    if race.deal:
        say(f"To replay it: {session.command('replay', race.code)}")
        if me and me.moves:
            say(f"To see where the time went: {session.command('review', race.code)}")
            if not me.bot_account:
                say(f"Beat my run: {session.run_link(race.code, me.player)}")
    if not online:
        return
    # These lines are optional, so a failed request should not follow the result with an error.
    with suppress(ClientError):
        if race.traits.rated and me and (change := await rating_change(session, race, me.player)):
            say(change)
        if race.round > 1 and not race.match and not race.tournament:
            await _print_series(session, race.code, you)
        if race.kind == "daily" and me:
            times = await session.client.distribution(race.game, date=race.daily)
            say("", *distribution_lines(times))
            say(*daily_result(await session.client.daily(race.game, date=race.daily)))


def deal_check(race: Race, commitment: str | None) -> list[str]:
    if not race.deal:
        return ["The deal is sealed while anyone can still play it.", f"Commitment {commitment}"]
    if race.deal.layout:
        return ["The deal was a given layout."]
    if race.deal.number:
        return [f"Deal {race.deal.number}."]
    if not commitment:
        return [f"Deal {race.deal.seed}."]
    if race.deal.commitment(race.game) == commitment:
        return [f"Deal {race.deal.seed} matches the server's commitment."]
    return [f"WARNING: deal {race.deal.seed} does not match the commitment {commitment}."]


def daily_result(daily: Daily) -> list[str]:
    attempt = daily.attempt
    if not attempt or not attempt.standing:
        return []
    lines = []
    if attempt.standing.place and not attempt.standing.held_code:
        is_today = (daily.next_at.date() - daily.date).days == 1
        when = "Today" if is_today else f"For {daily.date}"
        lines.append(
            f"{when} you are number {attempt.standing.place} of {daily.players}, "
            f"for {counted(attempt.points or 0, 'point')}. "
            f"Streak: {counted(daily.streak or 0, 'day')}."
        )
    return [*lines, "To share:", "", *(attempt.share or "").splitlines()]


async def _print_series(session: TerminalSession, code: str, you: str | None) -> None:
    series = await session.client.series(code)
    names = disambiguate({each.player: shown_name(each) for each in series.entries})
    rows = [
        [mark(each.player, you), each.place, names[each.player], each.points, each.wins]
        for each in series.entries
    ]
    say("", f"After {counted(series.rounds, 'round')}")
    say(*table(["", ">#", "Player", ">Points", ">Wins"], rows))
