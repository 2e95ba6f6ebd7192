"""What the API shows of cases, the audit log, a club's strikes and a player's messages."""

from datetime import datetime
from typing import Literal, TypeAlias

from msgspec import Struct

from samedeal_server.features.audit.queries import ActorRole
from samedeal_server.features.evidence.rules import Sign
from samedeal_server.features.reports.subject_queries import SubjectKind
from samedeal_server.race.kinds import RaceKind
from samedeal_server.race.seat import Player
from samedeal_server.race.standings import HeldCode, State

CaseAction: TypeAlias = Literal["rename", "ban", "unban", "strike", "release", "dismiss"]


class CaseReport(Struct):
    reporter: Player | None
    """Is None for visitors, and for someone who has deleted their account."""
    reason: str
    name: str | None
    """The player, the club or the tournament had this name when it was reported."""
    made_at: datetime


class CaseResult(Struct, kw_only=True):
    game: str
    kind: RaceKind
    state: State
    score: int
    moves: int
    time_ms: int | None
    ended_at: datetime
    held: str | None
    held_code: HeldCode | None
    evidence: list[Sign] | None
    """Is None if the result has not been examined, or is the caller's own."""
    strong: bool
    replay: bool
    """The race is over, its deal is open, and the caller may see it."""


class Case(Struct, kw_only=True):
    """A player, a result, a club or a tournament, with its open reports."""

    key: str
    """Names the case in an action."""
    version: int
    """This changes with each action on the case."""
    kind: SubjectKind
    id: str
    """For a result, this is its race's code."""
    name: str
    player: str
    """For a club or a tournament, this and the six fields after it describe its organiser."""
    player_name: str
    claimed: bool
    banned: bool
    moderator: bool
    bot_account: bool
    admitted: bool
    """Says whether they may use the site while it is private."""
    result: CaseResult | None
    reports: list[CaseReport]
    """Holds the newest, of which there are `report_count` in all."""
    report_count: int
    reason: str
    """Holds the different reasons of `reports`, one on each line."""
    actions: list[CaseAction]
    """The caller may take these."""
    conflict: str | None
    """Says why the caller may not take some or all of the others."""


class CaseQueue(Struct):
    total: int
    cases: list[Case]


class ReportedCases(Struct):
    total: int
    reports: list[Case]


class FoundCases(Struct):
    cases: list[Case]


class LogLine(Struct, kw_only=True):
    id: int
    made_at: datetime
    role: ActorRole
    actor: Player | None
    """Is None for the operator."""
    action: str
    kind: str
    subject: str
    """For a result, this is its race's code, a colon and its player's id."""
    name: str
    """The subject had this name before the action."""
    player: str | None
    new_name: str | None
    reason: str | None
    undoes: int | None
    undone_action: str | None
    """An `undo` gives the id and the action of the line that it undoes."""
    undone: bool
    can_undo: bool


class LogPage(Struct):
    lines: list[LogLine]
    next: int | None
    """Pass this as `before` for the next page."""


class ClubStrike(Struct):
    code: str
    player: str
    name: str
    reason: str | None
    by_opponent: bool
    """The organiser who struck it had played in the same event or tournament."""
    made_at: datetime
    event: str | None
    tournament: str | None


class ClubStrikes(Struct):
    strikes: list[ClubStrike]


class DecisionMessage(Struct):
    id: int
    text: str
    made_at: datetime


class DecisionMessages(Struct):
    messages: list[DecisionMessage]
