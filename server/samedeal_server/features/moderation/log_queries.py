"""Reads the audit log, says which of its lines can be undone, and removes old ones."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, Final

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, func, select, update

from samedeal_server.common.errors import ApiError
from samedeal_server.db.tables.moderation import audit_log, club_strikes, decision_messages
from samedeal_server.db.tables.players import players
from samedeal_server.features.audit.queries import LINE_LIFE, Subject
from samedeal_server.features.moderation.conflict_queries import refuse_conflict
from samedeal_server.features.moderation.views import LogLine, LogPage
from samedeal_server.features.players.name_queries import DELETED_NAME
from samedeal_server.features.players.queries import PlayerDeleted
from samedeal_server.features.reports.subject_queries import find_subject
from samedeal_server.race.seat import Player

_MODERATION_LOCK: Final = 0x6D6F6473
_CHANGE_ONE_THING: Final = (
    ("rename",),
    ("ban", "unban"),
    ("strike", "release"),
    ("dismiss",),
    ("club_strike",),
    ("tournament_strike",),
    ("block_word", "allow_word", "reset_word"),
)
"""These actions can be undone, in the reverse order within each group."""

_undoing: Final = audit_log.alias()
_IS_UNDONE: Final = exists().where(_undoing.c.undoes == audit_log.c.id)
_LINES: Final = (
    select(audit_log, _IS_UNDONE.label("undone"))
    .add_columns(players.c.name.label("actor_name"))
    .outerjoin(players, players.c.id == audit_log.c.actor_id)
    .order_by(audit_log.c.id.desc())
)


def lock_moderation(connection: Connection) -> None:
    """Makes every other action wait until the transaction ends. SQLite has one writer anyway."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_MODERATION_LOCK)))


def log_page(
    connection: Connection,
    moderator_id: str | None,
    limit: int,
    before: int | None = None,
    player_id: str | None = None,
) -> LogPage:
    lines = _LINES.where(_is_shown_to(moderator_id))
    if before is not None:
        lines = lines.where(audit_log.c.id < before)
    if player_id:
        lines = lines.where(
            (audit_log.c.player_id == player_id) | (audit_log.c.actor_id == player_id)
        )
    rows = connection.execute(lines.limit(limit + 1)).all()
    shown = [_view(connection, row, moderator_id) for row in rows[:limit]]
    return LogPage(shown, shown[-1].id if len(rows) > limit else None)


def line_row(connection: Connection, line_id: int, moderator_id: str | None) -> Row[Any]:
    own = _LINES.where(audit_log.c.id == line_id, _is_shown_to(moderator_id))
    if row := connection.execute(own).first():
        return row
    raise ApiError("not_found", f"the log has no line {line_id}")


def shown_line(connection: Connection, line_id: int, moderator_id: str | None) -> LogLine:
    return _view(connection, line_row(connection, line_id, moderator_id), moderator_id)


def latest_line(connection: Connection, subject: Subject) -> Row[Any] | None:
    """Skips changes of admission, which bear on no decision about a case."""
    is_decision = audit_log.c.action.not_in(("admit", "withdraw_admission"))
    lines = _LINES.where(_is_about(subject.kind, subject.id), is_decision)
    return connection.execute(lines.limit(1)).first()


def versions_of(connection: Connection, subjects: Collection[Subject]) -> dict[Subject, int]:
    """Returns the id of the last line about each subject, or about the player of a result."""
    about = audit_log.c["kind", "subject"]
    kinds = {"player", *(each.kind for each in subjects)}
    ids = {id_ for each in subjects for id_ in (each.id, each.player_id)}
    lines = select(*about, func.max(audit_log.c.id).label("last")).group_by(*about)
    found = connection.execute(lines.where(about.kind.in_(kinds), about.subject.in_(ids)))
    last = {(row.kind, row.subject): row.last for row in found}
    return {
        each: max(
            last.get((each.kind, each.id), 0),
            last.get(("player", each.player_id), 0) if each.kind == "result" else 0,
        )
        for each in subjects
    }


def latest_standing(connection: Connection, subject: Subject, *actions: str) -> Row[Any] | None:
    """Returns the last of these actions on the subject that has not been undone."""
    taken = _LINES.where(_is_about(subject.kind, subject.id), audit_log.c.action.in_(actions))
    return connection.execute(
        taken.where(~_IS_UNDONE, audit_log.c.undoes.is_(None)).limit(1)
    ).first()


def was_overruled(connection: Connection, subject: Subject) -> bool:
    """Tells whether a moderator or the operator has undone a club's strike of the result."""
    struck = _is_about(subject.kind, subject.id) & (audit_log.c.action == "club_strike")
    by_moderator = _IS_UNDONE.where(_undoing.c.role != "organiser")
    return connection.scalar(select(audit_log.c.id).where(struck, by_moderator)) is not None


def described(line: Row[Any]) -> str:
    return f"{line.action} by {line.actor_name or 'the operator'}, line {line.id} of the log"


def subject_to_restore(connection: Connection, line: Row[Any], moderator_id: str | None) -> Subject:
    """Returns the line's subject as it is now, or raises why the line cannot be undone."""
    group = next((group for group in _CHANGE_ONE_THING if line.action in group), None)
    if group is None or line.undoes:
        raise ApiError("bad_request", f"line {line.id} cannot be undone; take the opposite action")
    if line.undone:
        raise ApiError("already_decided", "that has been undone already")
    logged = Subject(line.kind, line.subject, line.name)
    subject = logged if line.kind == "word" else find_subject(connection, line.kind, line.subject)
    if subject is None:
        raise ApiError("already_decided", f"that {line.kind} has been deleted since")
    refuse_conflict(connection, moderator_id, line.action, subject)
    if (last := latest_standing(connection, subject, *group)) and last.id != line.id:
        raise ApiError("already_decided", f"first undo the later {described(last)}")
    if line.action == "rename" and subject.name != line.change["new_name"]:
        message = f"the name has been changed to {subject.name!r} since; rename it instead"
        raise ApiError("already_decided", message)
    return subject


def remove_old_lines(connection: Connection, now: datetime) -> None:
    connection.execute(delete(audit_log).where(audit_log.c.made_at < now - LINE_LIFE))


def forget_player(connection: Connection, deleted: PlayerDeleted) -> None:
    """Removes the player's names from the log. What was done, and why, stays."""
    own = update(audit_log).filter_by(player_id=deleted.player_id)
    bears_name = audit_log.c.kind.in_(("player", "result"))
    connection.execute(own.where(bears_name).values(name=DELETED_NAME))
    connection.execute(own.filter_by(kind="player", action="rename").values(change={}))
    connection.execute(delete(decision_messages).filter_by(player_id=deleted.player_id))
    struck = update(club_strikes).filter_by(player_id=deleted.player_id)
    connection.execute(struck.values(reason=None))


def _is_about(kind: str, subject_id: str | None) -> ColumnElement[bool]:
    return (audit_log.c.kind == kind) & (audit_log.c.subject == subject_id)


def _is_shown_to(moderator_id: str | None) -> ColumnElement[bool]:
    """Hides the dismissal of reports about the reader, since its reason may name the reporter."""
    own = audit_log.alias()
    hidden = select(own.c.id).where(
        own.c.player_id == (moderator_id or ""), own.c.action == "dismiss"
    )
    return func.coalesce(audit_log.c.undoes, audit_log.c.id).not_in(hidden)


def _view(connection: Connection, line: Row[Any], moderator_id: str | None) -> LogLine:
    try:
        can_undo = bool(subject_to_restore(connection, line, moderator_id))
    except ApiError:
        can_undo = False
    return LogLine(
        id=line.id,
        made_at=line.made_at,
        role=line.role,
        actor=Player(line.actor_id, line.actor_name) if line.actor_id else None,
        action=line.action,
        kind=line.kind,
        subject=line.subject,
        name=line.name,
        player=line.player_id,
        new_name=line.change.get("new_name"),
        reason=line.reason,
        undoes=line.undoes,
        undone_action=line.change.get("undone_action"),
        undone=line.undone,
        can_undo=can_undo,
    )
