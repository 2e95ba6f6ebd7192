"""Stores reports. Each reporter has one open report of a subject, and all visitors share one."""

from datetime import datetime

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from samedeal_input import clean_code, clean_id
from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.clubs import clubs, members
from samedeal_server.db.tables.moderation import reports
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.tournaments import tournaments
from samedeal_server.features.audit.queries import REPORT_LIFE, Subject, result_id
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.features.reports.rules import merged_reasons
from samedeal_server.features.reports.subject_queries import (
    existing_result,
    existing_subject,
    no_such,
    result_subject,
)
from samedeal_server.features.tournaments.store.loading import IS_VISIBLE
from samedeal_server.rooms.store.visibility import may_see


class NewReport(Struct):
    """Names a player, a result by its race's `code` and its `player`, a club or a tournament."""

    reason: str
    player: str | None = None
    code: str | None = None
    club: str | None = None
    """Someone who is not a member names a club by its invitation."""
    tournament: str | None = None

    def __post_init__(self) -> None:
        named = sum(each is not None for each in (self.player, self.club, self.tournament))
        if named != 1 or (self.code is not None and self.player is None):
            raise ValueError("send a `player`, a `player` and a `code`, a `club` or a `tournament`")


def add_report(
    connection: Connection, new: NewReport, reporter_id: str | None, now: datetime
) -> None:
    subject, columns = _seen_subject(connection, new, reporter_id)
    if subject.player_id == reporter_id:
        raise ApiError("bad_request", "you cannot report yourself, or what is your own")
    if reporter_id:
        # Two nodes could otherwise each add the report. With a full lock, two players who report
        # each other would deadlock on the foreign keys.
        reporter = select(players.c.id).filter_by(id=reporter_id)
        connection.execute(reporter.with_for_update(key_share=True))
    own = select(reports).where(is_open_about(subject), reports.c.reporter_id == reporter_id)
    if earlier := connection.execute(own).first():
        merged = {"reason": merged_reasons(earlier.reason, new.reason), "made_at": now}
        connection.execute(update(reports).filter_by(id=earlier.id), merged)
        return
    about = {"kind": subject.kind, "subject": subject.id, "player_id": subject.player_id}
    report = {"made_at": now, "reporter_id": reporter_id, "reason": new.reason}
    connection.execute(insert(reports), {"name": subject.name} | about | report | columns)


def is_open_about(subject: Subject) -> ColumnElement[bool]:
    is_about = (reports.c.kind == subject.kind) & (reports.c.subject == subject.id)
    return reports.c.closed_by.is_(None) & is_about


def close_reports(connection: Connection, which: ColumnElement[bool], line_id: int) -> int:
    """Closes the open ones among these reports, and returns their number."""
    still_open = update(reports).where(which, reports.c.closed_by.is_(None))
    return connection.execute(still_open.values(closed_by=line_id)).rowcount


def reopen_reports(connection: Connection, line_id: int) -> None:
    connection.execute(update(reports).filter_by(closed_by=line_id).values(closed_by=None))


def remove_old_reports(connection: Connection, now: datetime) -> None:
    connection.execute(delete(reports).where(reports.c.made_at < now - REPORT_LIFE))


def forget_player(connection: Connection, deleted: PlayerDeleted) -> None:
    """Keeps the reports of the player's results, since those stay on the boards."""
    connection.execute(delete(reports).filter_by(kind="player", player_id=deleted.player_id))
    made = update(reports).filter_by(reporter_id=deleted.player_id)
    connection.execute(made.values(reporter_id=None))


def _seen_subject(
    connection: Connection, new: NewReport, viewer_id: str | None
) -> tuple[Subject, dict[str, object]]:
    """Returns a subject that the viewer may see, and the columns that are particular to it."""
    if new.club is not None:
        joined = select(members.c.club_id).filter_by(
            club_id=clean_id(new.club), player_id=viewer_id
        )
        invited = select(clubs.c.id).filter_by(invitation=clean_code(new.club))
        club_id = connection.scalar(joined) or connection.scalar(invited)
        return existing_subject(connection, "club", club_id or ""), {"club_id": club_id}
    if new.tournament is not None:
        seen = select(tournaments.c.id).where(tournaments.c.id == clean_id(new.tournament))
        found = connection.scalar(seen.where(IS_VISIBLE), {"viewer": viewer_id})
        return existing_subject(connection, "tournament", found or ""), {"tournament_id": found}
    player_id = clean_id(new.player or "")
    if new.code is None:
        return existing_subject(connection, "player", player_id), {}
    result = existing_result(connection, result_id(clean_code(new.code), player_id))
    if not may_see(connection, result.race_id, viewer_id):
        raise no_such("result")
    return result_subject(result), {"result_id": result.id, "name": None}
