"""Puts a player back in their tournaments when a ban is lifted. A forfeited race stays lost."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime

from sqlalchemy import Connection, select, update

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.tournaments import tournament_entries, tournaments
from samedeal_server.features.tournaments.state import UNFINISHED
from samedeal_server.features.tournaments.store.due import make_due
from samedeal_server.features.tournaments.store.entries import enter
from samedeal_server.features.tournaments.store.loading import load, lock
from samedeal_server.race.seat import Player


def tournaments_in_play(connection: Connection, player_id: str) -> Sequence[str]:
    """Returns the tournaments that a ban would take the player out of."""
    own = select(tournament_entries.c.tournament_id).filter_by(player_id=player_id, departure=None)
    return connection.scalars(
        own.join(tournaments).where(tournaments.c.status.in_(UNFINISHED))
    ).all()


def readmit(connection: Connection, player: Player, was_in: Collection[str], now: datetime) -> None:
    """Lifts each disqualification, and enters the player again where they had not withdrawn."""
    banned_in = select(tournament_entries.c.tournament_id).filter_by(
        player_id=player.id, departure="banned"
    )
    for id_ in sorted({*connection.scalars(banned_in), *was_in}):
        if not lock(connection, id_):
            continue
        own = update(tournament_entries).filter_by(
            tournament_id=id_, player_id=player.id, departure="banned"
        )
        state = load(connection, id_)
        # Here someone may have taken the player's place, so they enter as anyone would.
        takes_entries = state.head.status == "open" or (
            state.head.status == "running" and state.plan.is_league
        )
        stays = id_ in was_in and not takes_entries
        connection.execute(own.values(departure=None if stays else "withdrew"))
        if id_ in was_in and takes_entries:
            with suppress(ApiError):
                enter(connection, state, player)
        make_due(connection, tournaments.c.id == id_, now)
