"""What may be said in a race, and who hears it."""

import unicodedata
from typing import Final, Literal, TypeAlias

from samedeal_input import name_length, tidy_name
from samedeal_server.common.errors import ApiError
from samedeal_server.race.messages import Announcement, Reaction
from samedeal_server.race.race import Race

Preset: TypeAlias = Literal["hello", "good_luck", "wow", "oops", "well_played", "good_game"]

MAX_ANNOUNCEMENT: Final = 100
"""This many characters fit above the table on a phone."""
_BACKWARDS: Final = "\u202e"


def clean_announcement(typed: str) -> str:
    """Returns one line, with nothing in it that could command a terminal or reverse the text."""
    line = " ".join(typed.split()).replace(_BACKWARDS, "")
    text = tidy_name("".join(each for each in line if unicodedata.category(each) != "Cc"))
    length = name_length(text)
    if not 1 <= length <= MAX_ANNOUNCEMENT:
        message = f"an announcement has 1 to {MAX_ANNOUNCEMENT} characters, not {length}"
        raise ApiError("bad_request", message)
    return text


def is_removed(race: Race, player_id: str) -> bool:
    return race.series is not None and player_id in race.series.removed


def undisturbed_by(race: Race, message: Reaction | Announcement) -> set[str]:
    """Returns those still playing, if a spectator reacts. It could tell them what a rival does."""
    if isinstance(message, Announcement) or message.player in race.seats or race.status == "lobby":
        return set()
    return {id_ for id_, seat in race.seats.items() if not seat.has_ended}
