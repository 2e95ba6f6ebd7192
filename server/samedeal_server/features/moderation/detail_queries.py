"""Reads the details of a page of cases, with one query for each kind of fact.

A moderator is a player too. So a case holds no card or move, and they are shown neither the reports
about themselves nor the evidence about their own results.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast

from sqlalchemy import Connection, Row, func, select

from samedeal_server.db.tables.moderation import reports
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import challenges, races
from samedeal_server.features.audit.queries import Subject
from samedeal_server.features.evidence.queries import signs_of
from samedeal_server.features.evidence.rules import is_strong
from samedeal_server.features.moderation.conflict_queries import Conflicts
from samedeal_server.features.moderation.limits import MAX_REPORTS_SHOWN
from samedeal_server.features.moderation.log_queries import versions_of
from samedeal_server.features.moderation.result_queries import flagged_among, undecided_among
from samedeal_server.features.moderation.views import Case, CaseAction, CaseReport, CaseResult
from samedeal_server.features.players.name_queries import IS_CLAIMED
from samedeal_server.features.reports.subject_queries import (
    SubjectKey,
    SubjectKind,
    race_code,
    results_of,
)
from samedeal_server.race.seat import Player
from samedeal_server.rooms.store.races import is_sealed
from samedeal_server.rooms.store.results import stored_standing
from samedeal_server.rooms.store.visibility import may_see, visible_to


class _Result(NamedTuple):
    shown: CaseResult
    is_flagged: bool
    is_undecided: bool


def cases_of(
    connection: Connection, subjects: Sequence[Subject], moderator_id: str | None
) -> list[Case]:
    if not subjects:
        return []
    concerned = select(players, IS_CLAIMED).where(players.c.id.in_([s.player_id for s in subjects]))
    player_rows = {row.id: row for row in connection.execute(concerned)}
    results = _results(connection, [s.id for s in subjects if s.kind == "result"], moderator_id)
    reported = _reports(connection, subjects, moderator_id)
    versions = versions_of(connection, subjects)
    conflicts = Conflicts(connection, moderator_id, subjects)

    def case(subject: Subject) -> Case:
        player, result = player_rows[subject.player_id], results.get(subject.id)
        rows = reported[subject.kind, subject.id]
        possible = _actions(subject, player, result, is_reported=bool(rows))
        refusals = {action: conflicts.why_not(action, subject) for action in possible}
        return Case(
            key=f"{subject.kind}:{subject.id}",
            version=versions[subject],
            kind=cast(SubjectKind, subject.kind),
            id=race_code(subject.id) if result else subject.id,
            name=subject.name,
            player=player.id,
            player_name=player.name,
            claimed=player.claimed,
            banned=bool(player.banned_at),
            moderator=bool(player.moderator_since),
            bot_account=player.bot_account,
            admitted=bool(player.admitted_at),
            result=result.shown if result else None,
            reports=[_report(row) for row in rows],
            report_count=rows[0].total if rows else 0,
            reason="\n".join(dict.fromkeys(row.reason for row in rows)),
            actions=[action for action, why in refusals.items() if not why],
            conflict=next(filter(None, refusals.values()), None),
        )

    return [case(subject) for subject in subjects]


def _actions(
    subject: Subject, player: Row[Any], result: _Result | None, *, is_reported: bool
) -> Iterator[CaseAction]:
    """Yields the actions that would change something."""
    if result:
        held_code = result.shown.held_code
        if held_code != "struck":
            yield "strike"
        if held_code != "banned" and (held_code or result.is_flagged):
            yield "release"
    if subject.kind in ("club", "tournament"):
        yield "rename"
    elif player.name_key is not None:
        yield from ("rename", "unban" if player.banned_at else "ban")
    if is_reported or (result and result.is_undecided):
        yield "dismiss"


def _reports(
    connection: Connection, subjects: Sequence[Subject], moderator_id: str | None
) -> defaultdict[SubjectKey, list[Row[Any]]]:
    """Returns each subject's newest open reports, with the `total` of all."""
    about = reports.c.kind, reports.c.subject
    ids = [each.id for each in subjects if each.player_id != moderator_id]
    number = func.row_number().over(partition_by=about, order_by=reports.c.id.desc())
    total = func.count().over(partition_by=about)
    numbered = (
        select(reports, number.label("number"), total.label("total"))
        .where(reports.c.closed_by.is_(None), reports.c.subject.in_(ids))
        .where(reports.c.player_id != (moderator_id or ""))
        .subquery()
    )
    found = defaultdict[SubjectKey, list[Row[Any]]](list)
    for row in connection.execute(
        select(numbered, players.c.name.label("reporter"), players.c.bot_account)
        .outerjoin(players, players.c.id == numbered.c.reporter_id)
        .where(numbered.c.number <= MAX_REPORTS_SHOWN)
        .order_by(numbered.c.number)
    ):
        found[row.kind, row.subject].append(row)
    return found


def _report(row: Row[Any]) -> CaseReport:
    reporter = Player(row.reporter_id, row.reporter, row.bot_account) if row.reporter_id else None
    return CaseReport(reporter, row.reason, row.name, row.made_at)


def _results(
    connection: Connection, subject_ids: list[str], moderator_id: str | None
) -> dict[str, _Result]:
    if not (rows := results_of(connection, subject_ids)):
        return {}
    ids = [row.id for row in rows.values()]
    signs = signs_of(connection, [r.id for r in rows.values() if r.player_id != moderator_id])
    flagged, undecided = flagged_among(connection, ids), undecided_among(connection, ids)
    replayable = _replayable(connection, [row.race_id for row in rows.values()], moderator_id)

    def shown(row: Row[Any]) -> CaseResult:
        return CaseResult(
            game=row.game,
            kind=row.kind,
            state=row.state,
            score=row.score,
            moves=row.moves,
            time_ms=row.time_ms,
            ended_at=row.ended_at,
            held=stored_standing(row, row.name, None).held,
            held_code=row.held_code,
            evidence=signs.get(row.id),
            strong=is_strong(signs.get(row.id, ())),
            replay=row.race_id in replayable,
        )

    return {
        subject_id: _Result(shown(row), row.id in flagged, row.id in undecided)
        for subject_id, row in rows.items()
    }


def _replayable(connection: Connection, race_ids: list[int], viewer_id: str | None) -> set[int]:
    finished = connection.execute(
        select(races, challenges.c.state.label("challenge_state"))
        .add_columns(visible_to(viewer_id).label("is_visible"))
        .outerjoin(challenges, challenges.c.id == races.c.challenge_id)
        .where(races.c.id.in_(race_ids), races.c.status == "finished")
    ).all()
    return {
        race.id
        for race in finished
        if not is_sealed(race) and (race.is_visible or may_see(connection, race.id, viewer_id))
    }
