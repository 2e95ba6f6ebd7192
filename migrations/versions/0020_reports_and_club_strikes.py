"""Reports, dismissed results, strikes in clubs, and messages to those whom a decision affects."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "reports",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("reporter_id", sa.String(), sa.ForeignKey("players.id"), index=True),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("name", sa.String()),
        _player_id(),
        sa.Column("result_id", _ID, _owned_by("results.id"), index=True),
        sa.Column("club_id", sa.String(), _owned_by("clubs.id"), index=True),
        sa.Column("tournament_id", sa.String(), _owned_by("tournaments.id"), index=True),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("closed_by", _ID, _owned_by("audit_log.id")),
    )
    op.create_index(
        "ix_reports_closed_by_kind_subject", "reports", ["closed_by", "kind", "subject"]
    )
    op.create_table(
        "dismissed_results", sa.Column("result_id", _ID, _owned_by("results.id"), primary_key=True)
    )
    op.create_table(
        "club_strikes",
        sa.Column("result_id", _ID, _owned_by("results.id"), primary_key=True),
        sa.Column("club_id", sa.String(), _owned_by("clubs.id"), nullable=False, index=True),
        _player_id(),
        sa.Column("line_id", sa.BigInteger(), nullable=False),
        sa.Column("reason", sa.String()),
        sa.Column("by_opponent", sa.Boolean(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "decision_messages",
        sa.Column("line_id", _ID, _owned_by("audit_log.id"), primary_key=True),
        _player_id(),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
    )


def _player_id() -> sa.Column[str]:
    return sa.Column(
        "player_id", sa.String(), sa.ForeignKey("players.id"), nullable=False, index=True
    )


def _owned_by(column: str) -> sa.ForeignKey:
    return sa.ForeignKey(column, ondelete="CASCADE")
