"""Writes the audit log, in the transaction of the action that it records."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Final, Literal, TypeAlias

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, func, insert, select

from samedeal_server.db.tables.moderation import audit_log

ActorRole: TypeAlias = Literal["moderator", "organiser", "operator"]

LINE_LIFE: Final = timedelta(days=365)
REPORT_LIFE: Final = timedelta(days=180)


class Act(Struct, frozen=True):
    """Who acts, when and why. The operator, who uses the command line, has no id."""

    actor_id: str | None
    now: datetime
    reason: str | None = None
    as_organiser: bool = False

    @property
    def role(self) -> ActorRole:
        if self.actor_id is None:
            return "operator"
        return "organiser" if self.as_organiser else "moderator"


class Subject(Struct, frozen=True):
    """What is acted on."""

    kind: str
    id: str
    name: str
    player_id: str | None = None
    """Is the player who is affected."""


def result_id(code: str, player_id: str) -> str:
    """Returns a result's id as a subject."""
    return f"{code}:{player_id}"


def last_line_id(connection: Connection, action: str, subject: Subject) -> int | None:
    about = {"kind": subject.kind, "subject": subject.id, "action": action}
    line: int | None = connection.scalar(select(func.max(audit_log.c.id)).filter_by(**about))
    return line


def log_action(
    connection: Connection,
    act: Act,
    action: str,
    subject: Subject,
    change: Mapping[str, object] | None = None,
    undoes: int | None = None,
) -> int:
    """Adds a line, and returns its id. `change` holds what is needed to undo the action."""
    row = {
        "made_at": act.now,
        "role": act.role,
        "actor_id": act.actor_id,
        "reason": act.reason,
        "action": action,
        "kind": subject.kind,
        "subject": subject.id,
        "name": subject.name,
        "player_id": subject.player_id,
        "change": msgspec.to_builtins(change or {}),
        "undoes": undoes,
    }
    line: int = connection.execute(insert(audit_log).returning(audit_log.c.id), row).scalar_one()
    return line
