"""Builds the queue, and the cases that a search finds.

A moderator is a player too. So a case holds no card or move, and they are shown neither the reports
about themselves nor the evidence about their own results.
"""

import re
from collections.abc import Iterator
from typing import Any, Final, cast

from sqlalchemy import ColumnElement, Connection, Row, Select, func, select

from samedeal_input import clean_code, clean_id
from samedeal_server.common.errors import ApiError
from samedeal_server.db.snapshot import hold_snapshot
from samedeal_server.db.tables.clubs import clubs
from samedeal_server.db.tables.moderation import reports
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import challenges, races, results
from samedeal_server.db.tables.tournaments import tournaments
from samedeal_server.features.audit.queries import Subject
from samedeal_server.features.evidence.queries import signs_of
from samedeal_server.features.evidence.rules import is_strong
from samedeal_server.features.moderation import result_queries
from samedeal_server.features.moderation.conflict_queries import conflict
from samedeal_server.features.moderation.limits import MAX_FOUND, MAX_REPORTS_SHOWN
from samedeal_server.features.moderation.log_queries import version_of
from samedeal_server.features.moderation.player_queries import player_row, search_players
from samedeal_server.features.moderation.views import (
    Case,
    CaseAction,
    CaseQueue,
    CaseReport,
    CaseResult,
)
from samedeal_server.features.reports.queries import is_open_about
from samedeal_server.features.reports.subject_queries import (
    RESULTS,
    SubjectKind,
    existing_result,
    existing_subject,
    find_subject,
    result_subject,
)
from samedeal_server.race.seat import Player
from samedeal_server.rooms.store.races import is_sealed
from samedeal_server.rooms.store.results import stored_standing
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
    found = (find_subject(connection, r.kind, r.subject) for r in connection.execute(page).all())
    return list(filter(None, found))


def reported_cases(
    connection: Connection, moderator_id: str | None, limit: int, offset: int = 0
) -> CaseQueue:
    hold_snapshot(connection)
    counted = select(func.count()).select_from(_reported(moderator_id).subquery())
    total = connection.execute(counted).scalar_one()
    found = reported_subjects(connection, moderator_id, limit, offset)
    return CaseQueue(total, [case_of(connection, subject, moderator_id) for subject in found])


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
        reported.cases + [case_of(connection, result_subject(row), moderator_id) for row in rows],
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
    found += filter(None, (find_subject(connection, *each) for each in ids))
    return [case_of(connection, subject, moderator_id) for subject in found]


def case_with_key(connection: Connection, moderator_id: str, key: str) -> Case:
    hold_snapshot(connection)
    return case_of(connection, existing_subject(connection, *parsed_key(key)), moderator_id)


def case_of(connection: Connection, subject: Subject, moderator_id: str | None) -> Case:
    player = player_row(connection, subject.player_id)
    result = existing_result(connection, subject.id) if subject.kind == "result" else None
    shown, count = _reports(connection, subject, moderator_id)
    conflicts = {
        action: conflict(connection, moderator_id, action, subject)
        for action in _actions(connection, subject, player, result, is_reported=count > 0)
    }
    return Case(
        key=f"{subject.kind}:{subject.id}",
        version=version_of(connection, subject),
        kind=cast(SubjectKind, subject.kind),
        id=result.code if result else subject.id,
        name=subject.name,
        player=player.id,
        player_name=player.name,
        claimed=player.claimed,
        banned=bool(player.banned_at),
        moderator=bool(player.moderator_since),
        bot_account=player.bot_account,
        result=_result(connection, result, moderator_id) if result else None,
        reports=shown,
        report_count=count,
        reason="\n".join(dict.fromkeys(report.reason for report in shown)),
        actions=[action for action, why in conflicts.items() if not why],
        conflict=next(filter(None, conflicts.values()), None),
    )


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


def _reports(
    connection: Connection, subject: Subject, moderator_id: str | None
) -> tuple[list[CaseReport], int]:
    """Returns the newest open reports, and the number of all."""
    if subject.player_id == moderator_id:
        return [], 0
    rows = connection.execute(
        select(reports, players.c.name.label("reporter"), players.c.bot_account)
        .add_columns(func.count().over().label("total"))
        .outerjoin(players, players.c.id == reports.c.reporter_id)
        .where(is_open_about(subject), reports.c.player_id != (moderator_id or ""))
        .order_by(reports.c.id.desc())
        .limit(MAX_REPORTS_SHOWN)
    ).all()
    return [
        CaseReport(
            Player(row.reporter_id, row.reporter, row.bot_account) if row.reporter_id else None,
            *(row.reason, row.name, row.made_at),
        )
        for row in rows
    ], rows[0].total if rows else 0


def _actions(
    connection: Connection,
    subject: Subject,
    player: Row[Any],
    result: Row[Any] | None,
    *,
    is_reported: bool,
) -> Iterator[CaseAction]:
    """Yields the actions that would change something."""
    if result and result.held_code != "struck":
        yield "strike"
    if result and result_queries.can_release(connection, result):
        yield "release"
    if subject.kind in ("club", "tournament"):
        yield "rename"
    elif player.name_key is not None:
        yield from ("rename", "unban" if player.banned_at else "ban")
    if is_reported or (result and result_queries.is_undecided(connection, result)):
        yield "dismiss"


def _result(connection: Connection, result: Row[Any], moderator_id: str | None) -> CaseResult:
    is_own = result.player_id == moderator_id
    signs = None if is_own else signs_of(connection, [result.id]).get(result.id)
    race = connection.execute(
        select(races, challenges.c.state.label("challenge_state"))
        .outerjoin(challenges, challenges.c.id == races.c.challenge_id)
        .where(races.c.id == result.race_id)
    ).one()
    is_open = race.status == "finished" and not is_sealed(race)
    return CaseResult(
        game=result.game,
        kind=result.kind,
        state=result.state,
        score=result.score,
        moves=result.moves,
        time_ms=result.time_ms,
        ended_at=result.ended_at,
        held=stored_standing(result, result.name, None).held,
        held_code=result.held_code,
        evidence=signs,
        strong=is_strong(signs or ()),
        replay=is_open and may_see(connection, race.id, moderator_id),
    )
