"""Cleans the reasons that people give, and merges those of one reporter."""

import re
from typing import Final

from samedeal_input import tidy_name
from samedeal_server.common.errors import ApiError

MAX_MERGED_LENGTH: Final = 4000
_CONTROLS: Final = re.compile("[\x00-\x1f\x7f-\x9f\u202e\ud800-\udfff]")


def clean_reason(typed: str | None, longest: int) -> str | None:
    """Returns one line that is safe in a terminal, or None if nothing was written."""
    if typed and len(typed) > longest:
        raise ApiError("bad_request", f"a reason has up to {longest} characters, not {len(typed)}")
    return " ".join(_CONTROLS.sub(" ", tidy_name(typed or "")).split()) or None


def merged_reasons(earlier: str, reason: str) -> str:
    """Adds a reason on a line of its own, if it is new and there is room."""
    both = f"{earlier}\n{reason}"
    return earlier if reason in earlier.split("\n") or len(both) > MAX_MERGED_LENGTH else both
