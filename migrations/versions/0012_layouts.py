"""A race can be played on a layout, which is pasted or taken from a game."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("races", sa.Column("chosen_layout", sa.String()))
    op.add_column(
        "races", sa.Column("branched", sa.Boolean(), nullable=False, server_default=sa.false())
    )

    is_set = sa.text("chosen_number IS NOT NULL")
    op.create_index(
        "ix_races_chosen_number",
        "races",
        ["chosen_number"],
        sqlite_where=is_set,
        postgresql_where=is_set,
    )
    branched = sa.text("branched")
    op.create_index(
        "ix_races_branched", "races", ["host_id"], sqlite_where=branched, postgresql_where=branched
    )
