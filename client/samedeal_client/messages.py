"""Defines and decodes the messages that the server sends on race and queue sockets."""

from collections.abc import Callable
from datetime import datetime
from typing import TypeAlias, TypeVar, get_args

import msgspec
from msgspec import Struct

from samedeal_client.models import Board, Change, Labelled, Race


class Snapshot(Struct, frozen=True, tag="snapshot"):
    race: Race
    seq: int
    board: Board | None
    elapsed_ms: int
    countdown_ms: int | None
    you: str | None
    redeals_left: int | None
    can_undo: bool
    deadline_ms: int | None


class Diff(Struct, frozen=True, tag="diff"):
    seq: int
    changes: list[Change]
    score: int
    redeals_left: int | None
    can_undo: bool


class Refused(Struct, frozen=True, tag="refused"):
    seq: int
    code: str
    message: str


class Score(Struct, frozen=True):
    player: str
    score: int
    moves: int


class Progress(Struct, frozen=True, tag="progress"):
    players: list[Score]


class RaceChanged(Struct, frozen=True, tag="race"):
    race: Race
    elapsed_ms: int
    countdown_ms: int | None
    deadline_ms: int | None


class FollowedBoard(Struct, frozen=True, tag="board"):
    player: str
    seq: int
    board: Board


class BoardDiff(Struct, frozen=True, tag="board_diff"):
    player: str
    seq: int
    changes: list[Change]


class Reaction(Labelled, frozen=True, tag="reaction"):
    player: str
    name: str
    reaction: str


class Announcement(Labelled, frozen=True, tag="announcement"):
    player: str
    name: str
    text: str


class Error(Struct, frozen=True, tag="error"):
    code: str
    message: str


class Requeued(Struct, frozen=True, tag="requeued"):
    pass


class Matched(Struct, frozen=True, tag="matched"):
    code: str


class GhostOffer(Struct, frozen=True, tag="ghost_offer"):
    pass


class MatchLimit(Struct, frozen=True, tag="match_limit"):
    matches: int
    until: datetime


Message: TypeAlias = (
    Snapshot
    | Diff
    | Refused
    | Progress
    | RaceChanged
    | FollowedBoard
    | BoardDiff
    | Reaction
    | Announcement
    | Error
    | Requeued
)
QueueMessage: TypeAlias = Matched | GhostOffer | MatchLimit | Requeued

T = TypeVar("T", bound=Struct)


class _Envelope(Struct):
    type: str


def _decoder(structs: tuple[type[T], ...]) -> Callable[[str | bytes], T | None]:
    """Returns a function that decodes a frame, and gives None for a type that is not listed."""
    by_tag = {struct.__struct_config__.tag: struct for struct in structs}

    def decode_frame(frame: str | bytes) -> T | None:
        struct = by_tag.get(msgspec.json.decode(frame, type=_Envelope).type)
        return msgspec.json.decode(frame, type=struct) if struct else None

    return decode_frame


decode: Callable[[str | bytes], Message | None] = _decoder(get_args(Message))
decode_queue: Callable[[str | bytes], QueueMessage | None] = _decoder(get_args(QueueMessage))
