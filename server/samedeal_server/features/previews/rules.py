"""Words the previews of links. None names a card, a deal or a held result."""

import unicodedata
from collections.abc import Sequence
from datetime import UTC, date
from typing import Final, NamedTuple

from samedeal_engine.rules import GAMES, Rules
from samedeal_input import labelled_name
from samedeal_server.features.daily.rules import clock_time
from samedeal_server.features.tournaments.views import Tournament
from samedeal_server.race.config import HouseRules
from samedeal_server.race.messages import RaceView
from samedeal_server.race.seat import Player
from samedeal_server.race.standings import Standing
from samedeal_server.race.views import has_free_seat

IMAGE_WIDTH: Final = 1200
IMAGE_HEIGHT: Final = 630
SITE_IMAGE: Final = "samedeal"


class Preview(NamedTuple):
    title: str
    description: str
    image: str = SITE_IMAGE
    """Names a file in the browser client's `images/`. Each game has one under its id."""


TOURNAMENTS: Final = Preview(
    "Solitaire tournaments",
    "Live leagues and knockouts on fresh deals. Enter one, or run your own.",
)


def of_site(name: str) -> Preview:
    return Preview(name, "Race me at solitaire: the same deal, at the same moment.")


def of_private_site(name: str) -> Preview:
    return Preview(name, "Solitaire races, by invitation.")


def of_race(race: RaceView, host: Player | None, page: str | None) -> Preview:
    """Describes a race. `page` is what follows the code in its link, such as `watch`."""
    game = GAMES[race.game]
    what = f"the daily {game.name} of {_day(race.daily)}" if race.daily else game.name
    names = [*map(_player, race.standings), *map(_player, race.missing)]
    hosts = [_player(host)] if host else []
    if race.status == "finished":
        title = ("Replay: " if page == "replay" and race.deal else "") + _result(race, what)
        lead = _outcomes(race.standings, game)
    elif race.status != "lobby":
        verb = "is playing" if len(names) == 1 else "are racing at"
        title, lead = f"{_people(names)} {verb} {what}", "Watch it live."
    elif page is None and race.kind == "friendly" and has_free_seat(race):
        taken = len(race.standings)
        seats = (
            f"{taken} of {race.seats} seats" if race.seats else _counted(taken, "seat") + " taken"
        )
        title = f"{_people(hosts)} invites you to {what}, {seats}"
        lead = "Everyone gets the same deal, at the same moment. No sign-up."
    else:
        title = f"{_people(names or hosts) or 'Its players'} will play {what}"
        lead = "It has not started yet."
    last_call = race.last_call if race.kind == "friendly" else None
    terms = _terms(race.first_to, race.house_rules, last_call)
    if race.bots and race.kind == "friendly":
        terms += " Bots allowed."
    return Preview(title, f"{lead} {terms.strip()}".strip(), game.id)


def of_run(game: Rules, run: Standing) -> Preview:
    result = "" if run.held_code else f"{_outcome(run, game)}, {_counted(run.moves, 'move')}. "
    return Preview(
        f"Beat {_player(run)}'s run at {game.name}",
        f"{result}You get the same cards, and a recording of the run plays beside you.",
        game.id,
    )


def of_daily(game: Rules | None, day: date) -> Preview:
    return Preview(
        f"The daily {game.name if game else 'deal'} of {_day(day)}",
        "Everyone gets the same cards and one attempt.",
        game.id if game else SITE_IMAGE,
    )


def of_leaderboards(game: Rules) -> Preview:
    lead = "The best players of the daily deal, and the ladder of rated matches."
    return Preview(f"{game.name} leaderboards", lead, game.id)


def of_quick_match(game: Rules) -> Preview:
    lead = "Race whoever is waiting, on the same deal, for a rating."
    return Preview(f"Quick match at {game.name}", lead, game.id)


def of_guided_deal(game: Rules) -> Preview:
    return Preview(f"Learn {game.name}", "A short guided deal teaches its rules.", game.id)


def of_player(player: Player, site_name: str) -> Preview:
    lead = "Results, ratings and best times at solitaire."
    if player.bot_account:
        lead = "A program that plays solitaire."
    return Preview(f"{_player(player)} on {_name(site_name)}", lead)


def of_tournament(tournament: Tournament) -> Preview:
    games = ", ".join(GAMES[game].name for game in dict.fromkeys(tournament.games))
    players = _counted(tournament.entrants, "player")
    match tournament.status:
        case "open" if tournament.starts_at:
            start = tournament.starts_at.astimezone(UTC)
            state = f"Enter now: it starts on {_day(start)} at {start:%H:%M} UTC."
        case "open":
            state = f"Enter now: {_player(tournament.organiser)} will start it."
        case "running":
            state = f"Live, in round {max(tournament.round, 1)} of {tournament.rounds}."
        case "finished":
            winners = [_name(each.name) for each in tournament.podium if each.place == 1]
            state = f"Won by {_people(winners)}." if winners else "It has ended."
        case "cancelled":
            state = "It was cancelled."
    return Preview(
        f"{_name(tournament.name)}: a {tournament.format} at {games}, {players}",
        f"{state} {_terms(tournament.first_to, tournament.house_rules, None)}".strip(),
        tournament.game,
    )


def _result(race: RaceView, what: str) -> str:
    standings = race.standings
    winners = [each for each in standings if each.place == 1]
    if len(standings) == 1 or len(winners) != 1 or winners[0].held_code:
        return f"{_people([_player(each) for each in standings])} played {what}"
    others = [_player(each) for each in standings if each.place != 1]
    return f"{_player(winners[0])} beat {_people(others)} at {what}"


def _outcomes(standings: Sequence[Standing], game: Rules) -> str:
    shown = [each for each in standings if not each.held_code][:3]
    return " ".join(f"{_player(each)}: {_outcome(each, game)}." for each in shown)


def _outcome(standing: Standing, game: Rules) -> str:
    if standing.state == "won":
        return f"Solved in {clock_time(standing.time_ms or 0)}"
    return f"{standing.score} of {game.cards} cards"


def _terms(first_to: int | None, rules: HouseRules, last_call: int | None) -> str:
    terms = {
        f"First to {first_to}.": first_to,
        "No undo.": not rules.undo,
        "No restart.": not rules.restart,
        "No auto-play.": not rules.auto,
        f"Last call: {last_call} s.": last_call,
    }
    return " ".join(term for term, applies in terms.items() if applies)


def _people(names: Sequence[str]) -> str:
    if len(names) > 2:
        return f"{names[0]} and {len(names) - 1} others"
    return " and ".join(names)


def _player(who: Player | Standing) -> str:
    return _name(labelled_name(who.name, who.bot_account))


def _name(name: str) -> str:
    """Isolates right-to-left text, which would otherwise reorder the words around it."""
    is_right_to_left = any(unicodedata.bidirectional(each) in ("R", "AL") for each in name)
    return f"\u2068{name}\u2069" if is_right_to_left else name


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
