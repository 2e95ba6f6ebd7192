"""Shows the standings, as a table and as the narrow panel beside the board."""

from typing import Final, TypeVar

from samedeal_client.models import Game, Race, Standing
from samedeal_client.records import Opponent
from samedeal_client.terminal.names import disambiguate, shown_name
from samedeal_client.terminal.text import Line, exact_time, fit, table
from samedeal_client.tournaments import TournamentStanding

_SHORT_STATES: Final = {"won": "won", "resigned": "out", "timed_out": "out"}
_BAR: Final = 6

Row = TypeVar("Row", Standing, TournamentStanding)


def state_in_words(standing: Standing) -> str:
    if standing.over and not standing.moves:
        return "forfeit"
    return standing.state.replace("_", " ")


def labelled(standing: Standing | Opponent) -> str:
    """Returns the name to show. A ghost or a bot is marked by `kind`, as a name can be faked."""
    if standing.kind == "person":
        return shown_name(standing)
    return f"[{standing.kind}] {standing.ghost_of or ''}".rstrip()


def names_in(race: Race) -> dict[str, str]:
    """Maps the id of each player whom the race lists to the name to show."""
    absent = {each.id: shown_name(each) for each in (*race.missing, *race.removed)}
    return disambiguate(absent | {each.player: labelled(each) for each in race.standings})


def mark(player: str, you: str | None) -> str:
    return ">" if player == you else ""


def standings_table(race: Race, you: str | None, max_rows: int | None = None) -> list[str]:
    shown, names = first_with_own(_ranked(race), you, max_rows), names_in(race)
    if race.status in ("lobby", "countdown"):
        lines = table(
            ["", "Player", ""],
            [
                [
                    mark(each.player, you),
                    names[each.player],
                    each.state.replace("waiting", "not ready"),
                ]
                for each in shown
            ],
        )
    else:
        lines = table(
            ["", ">#", "Player", "Result", ">Cards", ">Moves", ">Time"],
            [
                [
                    mark(each.player, you),
                    each.place,
                    names[each.player],
                    state_in_words(each),
                    each.score,
                    each.moves,
                    exact_time(each.time_ms),
                ]
                for each in shown
            ],
        )
    return lines + overflow_line(race.standings, shown)


def progress_panel(game: Game, race: Race, you: str | None, rows: int, columns: int) -> list[Line]:
    shown, names = first_with_own(_ranked(race), you, rows - 2), names_in(race)
    lines: list[Line] = [[("", "Cards home".rjust(columns))]]
    for each in shown:
        filled = each.score * _BAR // game.cards
        style = "you" if each.player == you else ""
        lines.append(
            [
                (style, fit(names[each.player], columns - _BAR - 5) + " "),
                ("bar", "█" * filled),
                ("slot", "·" * (_BAR - filled)),
                (style, f"{_SHORT_STATES.get(each.state, each.score):>4}"),
            ]
        )
    return lines + [[("", line)] for line in overflow_line(race.standings, shown)]


def _ranked(race: Race) -> list[Standing]:
    """Returns the server's order, updated with the progress that has arrived since."""
    if race.status != "running":
        return race.standings
    return sorted(race.standings, key=lambda each: (each.state != "won", -each.score))


def first_with_own(standings: list[Row], you: str | None, max_rows: int | None) -> list[Row]:
    """Returns the first `max_rows` standings, always including the player's own."""
    if max_rows is None or len(standings) <= max_rows:
        return standings
    max_rows = max(1, max_rows)
    own = [each for each in standings[max_rows:] if each.player == you]
    return standings[: max_rows - len(own)] + own


def overflow_line(standings: list[Row], shown: list[Row]) -> list[str]:
    hidden = len(standings) - len(shown)
    return [f"   and {hidden} more"] if hidden else []
