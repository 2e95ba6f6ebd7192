"""Lists the public lobby: who is waiting, and the races to join or watch."""

from samedeal_client.models import Lobby, Race
from samedeal_client.terminal.names import shown_name
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import counted, fit, table
from samedeal_client.terminal.views.terms import forbidden


def lobby_listing(session: TerminalSession, lobby: Lobby, games: dict[str, str]) -> list[str]:
    """`games` maps each game's id to its name."""
    lines = [f"{counted(lobby.online, 'player')} online.", ""]
    waiting = [
        [games[game], count, f"quick {game}"] for game, count in lobby.queues.items() if count
    ]
    if waiting:
        lines += [*table(["Quick match", ">Waiting", "Command"], waiting), ""]
    races = sorted(lobby.races, key=lambda race: not _has_room(race))
    if races:
        heads = ["Race", "Players", ">Seats", "Status", "Command"]
        head, *rows = table(heads, [_row(race, games[race.game]) for race in races])
        lines.append(head)
        for row, race in zip(rows, races, strict=True):
            terms = [f"first to {race.first_to}"] if race.first_to else []
            terms += forbidden(race) + (["open boards"] if race.boards == "everyone" else [])
            lines += [row, f"  {', '.join(terms)}"] if terms else [row]
        lines.append("")
    if waiting or races:
        return [*lines, f"To go to one: {session.command('COMMAND')}"]
    return [
        *lines,
        "Nobody is waiting, and no race is listed.",
        f"To wait for anyone:  {session.command('quick', 'any')}",
        f"To list a race:      {session.command('race', 'freecell', '--listed')}",
    ]


def _has_room(race: Race) -> bool:
    is_full = race.seats is not None and len(race.standings) + len(race.missing) >= race.seats
    is_mid_match = race.first_to is not None and race.round > 1
    return race.status == "lobby" and race.traits.open_seats and not is_full and not is_mid_match


def _row(race: Race, game: str) -> list[str]:
    taken = len(race.standings)
    state = "open" if _has_room(race) else "full" if race.status == "lobby" else "playing"
    return [
        game,
        fit(", ".join(map(shown_name, race.standings)) or "-", 26).rstrip(),
        f"{taken}/{race.seats}" if race.seats and race.status == "lobby" else str(taken),
        f"{state}, bots" if race.bots else state,
        f"{'join' if _has_room(race) else 'watch'} {race.code}",
    ]
