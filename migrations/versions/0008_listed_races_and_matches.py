"""Races can be listed, watched, played as a match, or be part of a tournament."""

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    pass
