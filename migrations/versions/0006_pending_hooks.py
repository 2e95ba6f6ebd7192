"""The races for which a result hook has failed, and must run again."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "pending_hooks",
        sa.Column("race_id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), nullable=False),
        sa.ForeignKeyConstraint(
            ["race_id"], ["races.id"], name="fk_pending_hooks_race_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("race_id", name="pk_pending_hooks"),
    )
