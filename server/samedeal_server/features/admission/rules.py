"""The terms of an invitation, and whether it still admits anyone."""

from datetime import datetime
from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

InvitationStatus: TypeAlias = Literal["open", "expired", "used_up", "revoked"]

DEFAULT_DAYS: Final = 7
MAX_DAYS: Final = 365
MAX_USES: Final = 10_000
MAX_NOTE_LENGTH: Final = 100


class InvitationTerms(Struct):
    note: Annotated[str, Meta(max_length=MAX_NOTE_LENGTH)] = ""
    """Reminds the moderators whom it is for."""
    days: Annotated[int, Meta(ge=1, le=MAX_DAYS)] | None = DEFAULT_DAYS
    """With null, it never expires."""
    max_uses: Annotated[int, Meta(ge=1, le=MAX_USES)] | None = 1
    """With null, it admits any number of players."""


def status_of(
    revoked_at: datetime | None,
    expires_at: datetime | None,
    uses: int,
    max_uses: int | None,
    now: datetime,
) -> InvitationStatus:
    if revoked_at:
        return "revoked"
    if max_uses is not None and uses >= max_uses:
        return "used_up"
    return "expired" if expires_at and expires_at <= now else "open"


def tidy_note(typed: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in typed).split())
