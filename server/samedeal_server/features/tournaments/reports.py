"""Writes a tournament's table as text to paste, and as CSV for a spreadsheet."""

from samedeal_engine.rules import GAMES
from samedeal_server.features.clubs.spreadsheet import as_text, csv_file
from samedeal_server.features.tournaments.views import Tournament, TournamentStanding


def results_text(tournament: Tournament) -> bytes:
    games = ", ".join(GAMES[game].name for game in dict.fromkeys(tournament.games))
    lines = [tournament.name, f"{games} {tournament.format}, {_progress(tournament)}", ""]
    for standing in tournament.standings:
        count, unit = (
            (standing.points, "point") if tournament.format == "league" else (standing.wins, "win")
        )
        note = f" ({remark})" if (remark := _remark(standing)) else ""
        lines.append(f"{standing.place}. {standing.name}: {count} {unit}{'s' * (count != 1)}{note}")
    return "\n".join([*lines, ""]).encode()


def results_csv(tournament: Tournament) -> bytes:
    rounds = range(1, tournament.round + 1) if tournament.format == "league" else ()
    per_round = [f"round_{number}_{part}" for number in rounds for part in ("place", "points")]
    return csv_file(
        ["place", "name", "player", "seed", "points", "wins", "note", *per_round],
        (
            [
                *(each.place, as_text(each.name), as_text(each.player), each.seed),
                *(each.points, each.wins, _remark(each)),
                *(n for s in each.scores for n in ((s.place, s.points) if s else (None, None))),
            ]
            for each in tournament.standings
        ),
    )


def _progress(tournament: Tournament) -> str:
    if tournament.status == "running":
        return f"round {tournament.round} of {tournament.rounds}"
    return "not started" if tournament.status == "open" else tournament.status


def _remark(standing: TournamentStanding) -> str:
    if standing.disqualified:
        return "disqualified"
    if standing.held:
        return "held"
    return "withdrew" if standing.left else ""
