"""Indexes for the results that await a moderator."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    held = sa.text("held_code IS NOT NULL")
    op.create_index("ix_results_held", "results", ["id"], sqlite_where=held, postgresql_where=held)
    op.drop_index("ix_examinations_flagged", "examinations")
    op.create_index(
        "ix_examinations_flagged",
        "examinations",
        ["result_id"],
        sqlite_where=sa.text("flagged = 1"),
        postgresql_where=sa.text("flagged"),
    )
