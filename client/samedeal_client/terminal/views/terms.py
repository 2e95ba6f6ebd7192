"""Describes the terms of a race: its house rules, who sees the boards, and its match."""

from typing import Final

from msgspec.structs import asdict

from samedeal_client.models import Race
from samedeal_client.terminal.names import shown_name
from samedeal_client.terminal.text import clock, fit
from samedeal_client.terminal.views.standings import names_in

_SCORES_SHOWN: Final = 3
_NAME_WIDTH: Final = 20
_WHO_SEES: Final = {
    "hidden": "Boards are hidden until only one player is left.",
    "host": "The host can watch every board, unless they play. The race is unranked.",
    "everyone": "Anyone who is not playing can watch every board. The race is unranked.",
}


def forbidden(race: Race) -> list[str]:
    """Returns a phrase such as `no undo` for each house rule."""
    rules = asdict(race.house_rules).items()
    return [f"no {name.replace('auto', 'auto-play')}" for name, allowed in rules if not allowed]


def rules_in_words(race: Race) -> list[str]:
    """Returns a sentence each about the house rules, the last call and bots, if there are any."""
    sentences = [f"House rules: {', '.join(rules)}."] if (rules := forbidden(race)) else []
    if race.last_call is not None:
        sentences.append(f"The first win leaves the others {clock(race.last_call * 1000)}.")
    if race.bots and race.traits.has_opponents and race.traits.open_seats:
        sentences.append("Bots are allowed, so the race is unranked.")
    return sentences


def who_sees_boards(race: Race) -> str:
    return _WHO_SEES.get(race.boards, "")


def match_in_words(race: Race, you: str | None) -> list[str]:
    """Returns a sentence with the score, and the match point or the winner, if this is a match."""
    if not (match := race.match):
        return []
    known = {each.player: shown_name(each) for each in match.score} | names_in(race)
    names = {player: fit(name, _NAME_WIDTH).rstrip() for player, name in known.items()}
    ranked = sorted(match.score, key=lambda each: -each.wins)
    shown = [each for n, each in enumerate(ranked) if n < _SCORES_SHOWN or each.player == you]
    score = ", ".join(f"{names[each.player]} {each.wins}" for each in shown)
    if match.winner:
        who = "You win" if match.winner == you else f"{names[match.winner]} wins"
        return [f"{who} the match{' by forfeit' if match.by_forfeit else ''}: {score}."]
    if not ranked or not ranked[0].wins:
        return [f"First to {race.first_to}."]
    point = " Match point." if ranked[0].wins + 1 == race.first_to else ""
    return [f"First to {race.first_to}: {score}.{point}"]
