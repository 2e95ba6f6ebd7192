"""An index of each player's private races, which their public page leaves out."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    where = sa.text("private_to IS NOT NULL")
    op.create_index(
        "ix_races_host_id_private_to",
        "races",
        ["host_id", "private_to"],
        sqlite_where=where,
        postgresql_where=where,
    )
