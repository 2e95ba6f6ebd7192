"""Renames a player, a club or a tournament."""

import secrets
from datetime import datetime

from sqlalchemy import Connection, select, update

from samedeal_server.db.tables.clubs import club_removals, clubs
from samedeal_server.db.tables.tournaments import tournaments
from samedeal_server.features.audit.queries import Subject
from samedeal_server.features.clubs.routes import MAX_TITLE_LENGTH
from samedeal_server.features.moderation.player_queries import player_row
from samedeal_server.features.players.name_queries import owner_of, rename
from samedeal_server.features.players.rules import MAX_NAME_LENGTH, clean_name
from samedeal_server.features.tournaments.signals import TOURNAMENT
from samedeal_server.race.seat import Player
from samedeal_server.rooms.store.notices import post_signal


def new_name(connection: Connection, subject: Subject, typed: str | None) -> str:
    """Returns the name that was typed, or else a neutral one such as `Player 482193`."""
    if typed is not None:
        return clean_name(typed, MAX_NAME_LENGTH if subject.kind == "player" else MAX_TITLE_LENGTH)
    while True:
        name = f"{subject.kind.title()} {100_000 + secrets.randbelow(900_000)}"
        if owner_of(connection, name) is None:
            return name


def set_name(connection: Connection, subject: Subject, name: str, now: datetime) -> None:
    match subject.kind:
        case "player":
            is_bot = player_row(connection, subject.id).bot_account
            rename(connection, Player(subject.id, name, is_bot), now)
        case "club":
            connection.execute(update(clubs).filter_by(id=subject.id).values(name=name))
            told = update(club_removals).filter_by(club_id=subject.id, name=subject.name)
            connection.execute(told.values(name=name))
        case _:
            _rename_editions(connection, subject.id, name)


def _rename_editions(connection: Connection, tournament_id: str, name: str) -> None:
    cycle_id = connection.scalar(select(tournaments.c.cycle_id).filter_by(id=tournament_id))
    renaming = (
        update(tournaments)
        .where(tournaments.c.cycle_id == cycle_id, tournaments.c.name != name)
        .values(name=name, version=tournaments.c.version + 1)
        .returning(tournaments.c.id)
    )
    # Another node may add an edition while this waits for its lock.
    while renamed := connection.scalars(renaming).all():
        post_signal(connection, map(TOURNAMENT.of, renamed), "changed")
