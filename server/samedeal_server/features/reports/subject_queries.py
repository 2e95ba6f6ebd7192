"""Finds what can be reported and acted on: a player, a result, a club or a tournament."""

from collections import defaultdict
from collections.abc import Collection, Sequence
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
SubjectKey: TypeAlias = tuple[str, str]
"""Holds a subject's kind and id."""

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


def find_subjects(connection: Connection, keys: Sequence[SubjectKey]) -> list[Subject]:
    """Returns those that exist, in order. The player of a club or a tournament is its organiser."""
    ids = defaultdict[str, list[str]](list)
    for kind, subject_id in keys:
        ids[kind].append(subject_id)
    found = [result_subject(row) for row in results_of(connection, ids["result"]).values()]
    for kind, named in _NAMED.items():
        if ids[kind]:
            rows = connection.execute(named.where(named.selected_columns[0].in_(ids[kind])))
            found += [Subject(kind, *row) for row in rows]
    by_key = {(subject.kind, subject.id): subject for subject in found}
    return [by_key[key] for key in keys if key in by_key]


def find_subject(connection: Connection, kind: str, subject_id: str) -> Subject | None:
    return next(iter(find_subjects(connection, [(kind, subject_id)])), None)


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


def race_code(subject_id: str) -> str:
    return subject_id.partition(":")[0]


def results_of(connection: Connection, subject_ids: Collection[str]) -> dict[str, Row[Any]]:
    """Maps each id to its row of `RESULTS`, if it has one."""
    if not subject_ids:
        return {}
    codes, _, player_ids = zip(*(each.partition(":") for each in subject_ids), strict=True)
    likely = RESULTS.where(races.c.code.in_(codes), results.c.player_id.in_(player_ids))
    rows = {result_id(row.code, row.player_id): row for row in connection.execute(likely)}
    return {each: rows[each] for each in subject_ids if each in rows}


def existing_result(connection: Connection, subject_id: str) -> Row[Any]:
    if result := results_of(connection, [subject_id]).get(subject_id):
        return result
    raise no_such("result")
