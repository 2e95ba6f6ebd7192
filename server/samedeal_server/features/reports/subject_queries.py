"""Finds what can be reported and acted on: a player, a result, a club or a tournament."""

from typing import Any, Final, Literal, TypeAlias

from sqlalchemy import Connection, Row, select

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.clubs import clubs
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import races, results
from samedeal_server.db.tables.tournaments import tournaments
from samedeal_server.features.audit.queries import Subject, result_id
from samedeal_server.features.tournaments.store.loading import ORGANISER, WITH_ORGANISER

SubjectKind: TypeAlias = Literal["player", "result", "club", "tournament"]

RESULTS: Final = (
    select(results, races.c.code, races.c.kind, players.c.name)
    .join(races, races.c.id == results.c.race_id)
    .join(players, players.c.id == results.c.player_id)
)
_NAMED: Final = {
    "player": select(players.c.id, players.c.name, players.c.id.label("player_id")).where(
        players.c.name_key.is_not(None)
    ),
    "club": select(*clubs.c["id", "name", "organiser_id"]),
    "tournament": select(*tournaments.c["id", "name"], ORGANISER).select_from(WITH_ORGANISER),
}


def find_subject(connection: Connection, kind: str, subject_id: str) -> Subject | None:
    """Returns the subject as it is now. The player of a club or a tournament is its organiser."""
    if kind == "result":
        result = result_of(connection, subject_id)
        return result_subject(result) if result else None
    if (named := _NAMED.get(kind)) is None:
        return None
    row = connection.execute(named.where(named.selected_columns[0] == subject_id)).first()
    return Subject(kind, *row) if row else None


def existing_subject(connection: Connection, kind: str, subject_id: str) -> Subject:
    if subject := find_subject(connection, kind, subject_id):
        return subject
    raise no_such(kind)


def no_such(kind: str) -> ApiError:
    """Returns the one refusal for what does not exist and for what may not be seen."""
    return ApiError("not_found", f"there is no such {kind}")


def result_subject(result: Row[Any]) -> Subject:
    subject_id = result_id(result.code, result.player_id)
    return Subject("result", subject_id, result.name, result.player_id)


def result_of(connection: Connection, subject_id: str) -> Row[Any] | None:
    """Returns a row of `RESULTS`."""
    code, _, player_id = subject_id.partition(":")
    own = RESULTS.where(races.c.code == code, results.c.player_id == player_id)
    return connection.execute(own).first()


def existing_result(connection: Connection, subject_id: str) -> Row[Any]:
    if result := result_of(connection, subject_id):
        return result
    raise no_such("result")
