"""A race stores its kind and its rules, and a held result stores a code in place of a sentence."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

SET_KINDS = """
    UPDATE races SET
        last_call = CASE WHEN rated THEN 60 END,
        kind = CASE
            WHEN challenge_id IN (SELECT id FROM challenges WHERE day IS NOT NULL) THEN 'daily'
            WHEN challenge_id IS NOT NULL THEN 'event'
            WHEN rated THEN 'quick_match'
            WHEN against_ghost THEN 'ghost'
            WHEN seats = 1 THEN 'practice'
            ELSE 'friendly'
        END
"""
SET_HOLD = """
    UPDATE results SET held_code = :code, held_moves = :moves, held_reason = :reason WHERE id = :id
"""


def upgrade() -> None:
    _add_kinds()
    _add_held_codes()
    op.execute("ALTER TABLE tickets RENAME COLUMN let_down TO requeued")
    # Some hold a sentence. None is needed, as no room outlasts an upgrade.
    op.execute("DELETE FROM notices")


def _add_kinds() -> None:
    op.add_column(
        "races", sa.Column("kind", sa.String(), nullable=False, server_default="friendly")
    )
    op.add_column("races", sa.Column("last_call", sa.Integer()))
    for name in ("allows_undo", "allows_restart", "allows_auto"):
        op.add_column(
            "races", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.true())
        )
    op.execute(SET_KINDS)
    op.drop_column("races", "rated")
    op.drop_column("races", "against_ghost")


def _add_held_codes() -> None:
    op.drop_index("ix_results_player_id_challenge_id_state_held", "results")
    op.execute("ALTER TABLE results RENAME COLUMN held TO held_code")
    op.add_column("results", sa.Column("held_moves", sa.Integer()))
    op.add_column("results", sa.Column("held_reason", sa.String()))
    connection = op.get_bind()
    held = sa.text("SELECT id, held_code FROM results WHERE held_code IS NOT NULL")
    if holds := [{"id": id_, **_hold(sentence)} for id_, sentence in connection.execute(held)]:
        connection.execute(sa.text(SET_HOLD), holds)
    op.create_index(
        "ix_results_player_id_challenge_id_state_held_code",
        "results",
        ["player_id", "challenge_id", "state", "held_code"],
    )


def _hold(sentence: str) -> dict[str, object]:
    if sentence == "the player is banned":
        return {"code": "banned", "moves": None, "reason": None}
    if too_fast := re.match(r"(\d+) moves in ", sentence):
        return {"code": "too_fast", "moves": int(too_fast[1]), "reason": None}
    reason = sentence.removeprefix("struck by the operator").removeprefix(": ")
    return {"code": "struck", "moves": None, "reason": reason or None}
