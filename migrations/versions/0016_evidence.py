"""The evidence about results, and the marks of where attempts came from."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "examinations",
        sa.Column("result_id", _ID, _owned_by("results.id"), primary_key=True),
        sa.Column(
            "player_id", sa.String(), sa.ForeignKey("players.id"), nullable=False, index=True
        ),
        sa.Column("due_at", sa.DateTime()),
        sa.Column("signs", sa.String()),
        sa.Column("scout_sign", sa.String()),
        sa.Column("scout_id", sa.String(), sa.ForeignKey("players.id"), index=True),
        sa.Column("flagged", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("confirmed", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    for name, column, where in (
        ("ix_examinations_due_at", "due_at", sa.text("due_at IS NOT NULL")),
        ("ix_examinations_flagged", "result_id", sa.text("flagged")),
    ):
        op.create_index(name, "examinations", [column], sqlite_where=where, postgresql_where=where)
    op.create_table(
        "mark_keys",
        sa.Column("challenge_id", _ID, _owned_by("challenges.id"), primary_key=True),
        sa.Column("secret", sa.String(), nullable=False),
    )
    op.create_table(
        "marks",
        sa.Column("race_id", _ID, _owned_by("races.id"), primary_key=True),
        sa.Column("network_hash", sa.String(), primary_key=True, index=True),
        sa.Column("browser_hash", sa.String(), index=True),
        sa.Column("challenge_id", _ID, _owned_by("challenges.id"), nullable=False),
        sa.Column(
            "player_id", sa.String(), sa.ForeignKey("players.id"), nullable=False, index=True
        ),
        sa.Column("made_at", sa.DateTime(), nullable=False),
    )


def _owned_by(column: str) -> sa.ForeignKey:
    return sa.ForeignKey(column, ondelete="CASCADE")
