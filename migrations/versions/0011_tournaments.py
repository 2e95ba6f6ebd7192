"""Tournaments, with their entries, races, check-ins, decided ties and rulings on held wins."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

ID = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.add_column(
        "seats", sa.Column("checked_in", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.create_table(
        "tournaments",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column(
            "organiser_id", sa.String, sa.ForeignKey("players.id"), nullable=False, index=True
        ),
        sa.Column("club_id", sa.String, sa.ForeignKey("clubs.id", ondelete="CASCADE"), index=True),
        sa.Column("plan", sa.JSON, nullable=False),
        sa.Column("cycle_id", sa.String, nullable=False),
        sa.Column("edition", sa.Integer, nullable=False),
        sa.Column("repeat_every", sa.String),
        sa.Column("repeat_zone", sa.String),
        sa.Column("repeat_from", sa.String),
        sa.Column("unattended", sa.Integer, nullable=False),
        sa.Column("status", sa.String, nullable=False, index=True),
        sa.Column("cancelled_because", sa.String),
        sa.Column("round", sa.Integer, nullable=False),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("starts_at", sa.DateTime),
        sa.Column("break_ends_at", sa.DateTime),
        sa.Column("ended_at", sa.DateTime),
        sa.Column("due_at", sa.DateTime, index=True),
        sa.Column("to_judge", sa.Integer, nullable=False, index=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("deals_missing", sa.JSON, nullable=False),
        sa.Column("deals_ahead", sa.JSON, nullable=False),
        sa.UniqueConstraint("cycle_id", "edition"),
    )
    op.create_table(
        "tournament_entries",
        _tournament_id(),
        _player_id(),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("called", sa.Boolean, nullable=False),
        sa.Column("departure", sa.String),
        sa.Column("podium", sa.Integer),
    )
    op.create_table(
        "tournament_races",
        _tournament_id(),
        sa.Column("round", sa.Integer, primary_key=True),
        sa.Column("slot", sa.Integer, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("race_id", ID, sa.ForeignKey("races.id", ondelete="SET NULL"), unique=True),
        sa.Column("deal_id", ID, sa.ForeignKey("deals.id", ondelete="SET NULL"), index=True),
        sa.Column("called", sa.Integer, nullable=False),
        sa.Column("state", sa.String, nullable=False, index=True),
        sa.Column("showed_up", sa.String),
    )
    op.create_table(
        "tournament_ties",
        _tournament_id(),
        sa.Column("round", sa.Integer, primary_key=True),
        sa.Column("slot", sa.Integer, primary_key=True),
        sa.Column("winner", sa.Integer, nullable=False),
        sa.Column("reason", sa.String, nullable=False),
    )
    op.create_table(
        "tournament_rulings",
        _tournament_id(),
        sa.Column("race_id", ID, sa.ForeignKey("races.id"), primary_key=True, index=True),
        _player_id(),
        sa.Column("verdict", sa.String, nullable=False),
    )


def _tournament_id() -> sa.Column[str]:
    key = sa.ForeignKey("tournaments.id", ondelete="CASCADE")
    return sa.Column("tournament_id", sa.String, key, primary_key=True)


def _player_id() -> sa.Column[str]:
    key = sa.ForeignKey("players.id")
    return sa.Column("player_id", sa.String, key, primary_key=True, index=True)
