"""Describes tournaments: a list of them, and where one stands."""

from datetime import datetime

from samedeal_client.terminal.names import disambiguate, shown_name
from samedeal_client.terminal.text import clock, counted, table
from samedeal_client.terminal.views.standings import first_with_own, mark, overflow_line
from samedeal_client.tournaments import Tournament, TournamentStanding, TournamentSummary


def tournament_listing(tournaments: list[TournamentSummary], games: dict[str, str]) -> list[str]:
    rows = [
        [">" if each.entered else "", each.name, each.entrants, _stage(each), each.id]
        for each in tournaments
    ]
    head, *lines = table(["", "Tournament", ">Players", "When", "Id"], rows)
    terms = (f"     {terms_of(each, games)}" for each in tournaments)
    return [head, *(line for pair in zip(lines, terms, strict=True) for line in pair)]


def terms_of(tournament: TournamentSummary, games: dict[str, str]) -> str:
    """`games` maps each game's id to its name."""
    played = ", ".join(games[game] for game in tournament.games)
    if tournament.format == "league":
        return f"A league of {counted(tournament.rounds, 'round')} at {played}."
    return f"A knockout at {played}. Each tie is first to {tournament.first_to}."


def progress_of(tournament: Tournament, now: datetime | None = None) -> str:
    """Says what happens next. With `now`, it counts down to that instead of giving its time."""

    def when(moment: datetime) -> str:
        if now and (left := (moment - now).total_seconds()) < 3600:
            return f"in {clock(max(0, int(left * 1000) + 999))}"
        return f"at {_local(moment)}"

    if tournament.status == "cancelled":
        return "The tournament was cancelled."
    if tournament.status == "finished":
        first = [each for each in tournament.standings if each.place == 1 and not each.held]
        won = f" {first[0].name} has won." if len(first) == 1 and not first[0].disqualified else ""
        return f"The tournament is over.{won}"
    if tournament.status == "open":
        if tournament.starts_at:
            return f"It starts {when(tournament.starts_at)}."
        return f"It starts when {shown_name(tournament.organiser)} says so."
    if tournament.paused:
        return "The organiser has paused it before the next round."
    if tournament.next_round_at:
        return f"The next round begins {when(tournament.next_round_at)}."
    return f"Round {tournament.round} of {tournament.rounds} is being played."


def own_part(tournament: Tournament, you: str | None) -> str:
    """Says what this player has to do, or how they did."""
    own = tournament.standing_of(you)
    if not own or tournament.status == "cancelled":
        return ""
    if tournament.over:
        return f"You are number {own.place} of {len(tournament.standings)}."
    if not own.active:
        return "You are out, and may stay to follow the table."
    return "Stay here: your race opens by itself, and you then press Enter to get ready."


def tournament_table(
    tournament: Tournament, you: str | None, max_rows: int | None = None
) -> list[str]:
    if not tournament.standings:
        return ["Nobody has entered."]
    names = disambiguate({each.player: each.name for each in tournament.standings})
    shown = first_with_own(tournament.standings, you, max_rows)
    points = ">Points" if tournament.format == "league" else ">Ties won"
    heads = ["", ">#", "Player", points, ">Races won", ""]
    rows = [
        [
            mark(each.player, you),
            each.place,
            names[each.player],
            each.points,
            each.wins,
            _note(each, tournament),
        ]
        for each in shown
    ]
    if not tournament.round:
        heads, rows = ["", "Player"], [[row[0], row[2]] for row in rows]
    return table(heads, rows) + overflow_line(tournament.standings, shown)


def _note(standing: TournamentStanding, tournament: Tournament) -> str:
    if standing.disqualified:
        return "disqualified"
    if standing.held:
        return "win held"
    if standing.left:
        return "left"
    return "" if standing.active or tournament.over else "out"


def _stage(tournament: TournamentSummary) -> str:
    if tournament.status == "running":
        return (
            f"round {tournament.round} of {tournament.rounds}" if tournament.round else "starting"
        )
    return _local(tournament.starts_at) if tournament.starts_at else "no set time"


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
