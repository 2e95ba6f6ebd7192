"""Lists the queue, and the cases that a search finds."""

import re
from typing import Any, Final

from sqlalchemy import ColumnElement, Connection, Select, exists, func, select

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
from samedeal_server.features.moderation.limits import MAX_COUNTED_REPORTS, MAX_FOUND
from samedeal_server.features.moderation.log_queries import latest_line
from samedeal_server.features.moderation.player_queries import search_players
from samedeal_server.features.moderation.views import Case, CaseQueue
from samedeal_server.features.reports.subject_queries import (
    RESULTS,
    existing_result,
    existing_subject,
    find_subjects,
    no_such,
    result_subject,
)
from samedeal_server.rooms.store.visibility import IS_QUESTIONED, may_see

_KEY: Final = re.compile(r"(player|result|club|tournament):([\w:]+)", re.ASCII)
_open: Final = reports.alias()
_FLOODERS: Final = (
    select(func.coalesce(_open.c.reporter_id, ""))
    .where(_open.c.closed_by.is_(None))
    .group_by(_open.c.reporter_id)
    .having(func.count() > MAX_COUNTED_REPORTS)
)
"""Selects the reporters who have too many open reports. All visitors are the one with no id."""
_IS_COUNTED: Final = func.coalesce(reports.c.reporter_id, "").not_in(_FLOODERS)
_COUNTED_REPORTS: Final = func.count().filter(_IS_COUNTED)


def parsed_key(key: str) -> tuple[str, str]:
    """Returns the kind and the id of a case's subject."""
    if parts := _KEY.fullmatch(key.strip()):
        return parts[1], parts[2]
    raise ApiError("bad_request", "a case is player:ID, result:CODE:ID, club:ID or tournament:ID")


def reported_subjects(
    connection: Connection, moderator_id: str | None, limit: int, offset: int = 0
) -> list[Subject]:
    return _page(connection, _reported(moderator_id), limit, offset)


def reported_cases(
    connection: Connection, moderator_id: str | None, limit: int, offset: int = 0
) -> CaseQueue:
    hold_snapshot(connection)
    found = reported_subjects(connection, moderator_id, limit, offset)
    total = _count(connection, _reported(moderator_id))
    return CaseQueue(total, cases_of(connection, found, moderator_id))


def open_cases(
    connection: Connection, moderator_id: str | None, limit: int, offset: int = 0
) -> CaseQueue:
    """Returns the queue: reported cases, results that await a decision, and floods of reports."""
    hold_snapshot(connection)
    reported = _reported(moderator_id)
    first = reported.having(_COUNTED_REPORTS > 0)
    found, total = _page(connection, first, limit, offset), _count(connection, first)

    counted = select(reports.c.result_id).filter_by(kind="result").where(_IS_COUNTED)
    unlisted = results.c.id.not_in(counted.where(_is_open_for(moderator_id)))
    skipped, wanted = max(0, offset - total), limit - len(found)
    rows = result_queries.undecided_results(connection, skipped + wanted, unlisted)[skipped:]
    found += map(result_subject, rows)
    total += result_queries.count_undecided(connection, unlisted)

    is_listed = exists().where(results.c.id == reports.c.result_id, result_queries.IS_UNDECIDED)
    last = reported.where(~is_listed).having(_COUNTED_REPORTS == 0)
    found += _page(connection, last, limit - len(found), max(0, offset - total))
    return CaseQueue(total + _count(connection, last), cases_of(connection, found, moderator_id))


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
    subject = seen_subject(connection, moderator_id, *parsed_key(key))
    return cases_of(connection, [subject], moderator_id)[0]


def seen_subject(
    connection: Connection, moderator_id: str | None, kind: str, subject_id: str
) -> Subject:
    """Refuses a club's result that has never been a case, since a strike would open its race."""
    subject = existing_subject(connection, kind, subject_id)
    if kind != "result" or moderator_id is None or latest_line(connection, subject):
        return subject
    result = existing_result(connection, subject_id)
    questioned = select(results.c.id).where(results.c.id == result.id, IS_QUESTIONED)
    if connection.scalar(questioned) or may_see(connection, result.race_id, moderator_id):
        return subject
    raise no_such(kind)


def _page(connection: Connection, reported: Select[Any], limit: int, offset: int) -> list[Subject]:
    """Returns the most reported first, and then the latest."""
    order = _COUNTED_REPORTS.desc(), func.count().desc(), func.max(reports.c.id).desc()
    page = connection.execute(reported.order_by(*order).limit(limit).offset(offset))
    return find_subjects(connection, [(row.kind, row.subject) for row in page])


def _count(connection: Connection, reported: Select[Any]) -> int:
    return connection.execute(select(func.count()).select_from(reported.subquery())).scalar_one()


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
