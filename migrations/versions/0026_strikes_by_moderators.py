"""Whether a moderator struck a result. The earlier strikes are the operator's."""

import sqlalchemy as sa
from alembic import op

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    op.add_column("results", sa.Column("held_by_moderator", sa.Boolean()))
