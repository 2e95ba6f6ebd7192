"""Writes results, cases and lines of the log as text, for the command line."""

from typing import Any

from sqlalchemy import Connection, Row

from samedeal_server.features.audit.queries import Subject
from samedeal_server.features.moderation.detail_queries import cases_of
from samedeal_server.features.moderation.views import LogLine
from samedeal_server.features.reports.subject_queries import existing_result
from samedeal_server.rooms.store.results import stored_standing


def result_text(result: Row[Any]) -> str:
    why = stored_standing(result, result.name, None).held or "not held"
    if result.held_code == "unconfirmed":
        why = "unconfirmed"  # Its sentence is advice for the player.
    verb = "won" if result.state == "won" else f"{result.score} cards"
    played = f"{verb} in {(result.time_ms or 0) / 1000:.1f} s"
    when = f"{result.ended_at:%Y-%m-%d %H:%M}"
    game = f"{result.game} {result.kind}, {played}"
    return f"{result.code}  {result.player_id}  {when}  {game}  {result.name}: {why}"


def case_text(connection: Connection, subject: Subject) -> str:
    [case] = cases_of(connection, [subject], None)
    head, details = f"{case.key}  {case.name}", []
    if result := case.result:
        head = result_text(existing_result(connection, subject.id))
        head += "; strong evidence" if result.strong else ""
        details += [f"+{sign.weight}  {sign.text}" for sign in result.evidence or ()]
        if not result.evidence:
            details.append("not examined" if result.evidence is None else "no sign was found")
        if case.reports:
            details.append(f"reported as {case.key}")
    for report in case.reports:
        who = f"{report.reporter.name} ({report.reporter.id})" if report.reporter else "a visitor"
        when = f"{report.made_at:%Y-%m-%d %H:%M}"
        details += [f"{when}  {who}: {reason}" for reason in report.reason.split("\n")]
    if older := case.report_count - len(case.reports):
        details.append(f"and {older} more")
    return "\n    ".join([head, *details])


def line_text(line: LogLine) -> str:
    who = f"{line.actor.name} ({line.role})" if line.actor else "the operator"
    action = f"undo line {line.undoes}, {line.undone_action}" if line.undone_action else line.action
    what = f"{action} {line.kind}:{line.subject} {line.name}"
    what += f" -> {line.new_name}" if line.new_name else ""
    what += " [undone]" if line.undone else ""
    why = f": {line.reason}" if line.reason else ""
    return f"{line.id}  {line.made_at:%Y-%m-%d %H:%M}  {who}  {what}{why}"
