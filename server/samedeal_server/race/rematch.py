"""The terms of a series' next round."""

from msgspec.structs import replace

from samedeal_server.common.errors import Problem
from samedeal_server.race.config import Terms
from samedeal_server.race.players import Player
from samedeal_server.race.race import Race


def rematch_terms(race: Race, asked_by: Player) -> Terms:
    """Never rated: only the server pairs people for that."""
    terms, seat = race.terms, race.seats.get(asked_by.id)
    if terms.challenge:
        raise Problem("no_rematch", "a challenge has one attempt each, and no rematch")
    if race.series is None:
        raise Problem("no_rematch", "a ghost has one run; ask for another ghost")
    if seat is None and asked_by.id != race.series.host:
        raise Problem("not_in_race", "only a player or the host can ask for a rematch")
    if race.status == "lobby" or (seat and not seat.has_ended):
        raise Problem("no_rematch", "a rematch has to wait until your game is over")
    return replace(
        terms,
        host=race.series.host,
        series=race.series.id,
        round=terms.round + 1,
        rated=False,
    )
