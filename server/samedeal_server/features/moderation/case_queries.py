"""Lists the queue, and the cases that a search finds."""

import re
from typing import Any, Final

from sqlalchemy import ColumnElement, Connection, Select, func, select

from samedeal_input import clean_code, clean_id
from samedeal_server.common.errors import ApiError
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.clubs import clubs
from samedeal_server.db.tables.moderation import reports
from samedeal_server.db.tables.races import races, results
from samedeal_server.db.tables.tournaments import tournaments
from samedeal_server.features.audit.queries import Subject
from samedeal_server.features.moderation import result_queries
from samedeal_server.features.moderation.detail_queries import cases_of
from samedeal_server.features.moderation.limits import MAX_FOUND
from samedeal_server.features.moderation.player_queries import search_players
from samedeal_server.features.moderation.views import (
    Case,
    CaseQueue,
)
from samedeal_server.features.reports.subject_queries import (
    RESULTS,
    existing_subject,
    find_subjects,
    result_subject,
)
from samedeal_server.rooms.store.visibility import may_see

_KEY: Final = re.compile(r"(player|result|club|tournament):([\w:]+)", re.ASCII)


def parsed_key(key: str) -> tuple[str, str]:
    """Returns the kind and the id of a case's subject."""
    if parts := _KEY.fullmatch(key.strip()):
        return parts[1], parts[2]
    raise ApiError("bad_request", "a case is player:ID, result:CODE:ID, club:ID or tournament:ID")


def reported_subjects(
    connection: Connection, moderator_id: str | None, limit: int, offset: int = 0
) -> list[Subject]:
    """Returns what has open reports: the most reported first, and then the latest."""
    order = func.count().desc(), func.max(reports.c.id).desc()
    page = _reported(moderator_id).order_by(*order).limit(limit).offset(offset)
    return find_subjects(connection, [(r.kind, r.subject) for r in connection.execute(page)])


def reported_cases(
    connection: Connection, moderator_id: str | None, limit: int, offset: int = 0
) -> CaseQueue:
    hold_snapshot(connection)
    counted = select(func.count()).select_from(_reported(moderator_id).subquery())
    total = connection.execute(counted).scalar_one()
    found = reported_subjects(connection, moderator_id, limit, offset)
    return CaseQueue(total, cases_of(connection, found, moderator_id))


def open_cases(
    connection: Connection, moderator_id: str | None, limit: int, offset: int = 0
) -> CaseQueue:
    """Returns the queue: what is reported, and then the other results that await a decision."""
    reported = reported_cases(connection, moderator_id, limit, offset)
    with_reports = select(reports.c.result_id).filter_by(kind="result")
    unreported = results.c.id.not_in(with_reports.where(_is_open_for(moderator_id)))
    skipped, wanted = max(0, offset - reported.total), limit - len(reported.cases)
    rows = result_queries.undecided_results(connection, skipped + wanted, unreported)[skipped:]
    return CaseQueue(
        reported.total + result_queries.count_undecided(connection, unreported),
        reported.cases + cases_of(connection, list(map(result_subject, rows)), moderator_id),
    )


def search_cases(connection: Connection, moderator_id: str, text: str) -> list[Case]:
    """Finds players by name, and anything by its id, code or link."""
    hold_snapshot(connection)
    in_race = RESULTS.where(races.c.code == clean_code(text)).order_by(results.c.rank_key)
    rows = connection.execute(in_race).all()
    is_seen = rows and may_see(connection, rows[0].race_id, moderator_id)
    ids = [("club", clean_id(text)), ("tournament", clean_id(text))]
    ids += [("player", row.id) for row in search_players(connection, text, MAX_FOUND)]
    found = [result_subject(row) for row in rows if is_seen]
    return cases_of(connection, found + find_subjects(connection, ids), moderator_id)


def case_with_key(connection: Connection, moderator_id: str, key: str) -> Case:
    hold_snapshot(connection)
    return cases_of(connection, [existing_subject(connection, *parsed_key(key))], moderator_id)[0]


def _reported(moderator_id: str | None) -> Select[Any]:
    about = reports.c["kind", "subject"]
    return select(*about).where(_is_open_for(moderator_id)).group_by(*about)


def _is_open_for(moderator_id: str | None) -> ColumnElement[bool]:
    """Matches the open reports, but for those about the moderator or what they organise."""
    is_open = reports.c.closed_by.is_(None)
    if moderator_id is None:
        return is_open
    # A club may have been handed to them since it was reported.
    own_clubs = select(clubs.c.id).filter_by(organiser_id=moderator_id)
    of_own_clubs = select(tournaments.c.id).where(tournaments.c.club_id.in_(own_clubs))
    is_about_others = reports.c.subject.not_in(own_clubs.union(of_own_clubs))
    return is_open & (reports.c.player_id != moderator_id) & is_about_others
