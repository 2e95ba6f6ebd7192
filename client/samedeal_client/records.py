"""Defines dailies, leaderboards, ratings, results and replays as the API sends them."""

import datetime as dt  # From Python 3.14, a field named `date` would hide a type of that name.
from typing import Generic, TypeVar

from msgspec import Struct

from samedeal_client.actions import Action
from samedeal_client.models import Board, Change, Deal, Labelled, Player, Standing

Entry = TypeVar("Entry")


class SeriesEntry(Labelled, frozen=True):
    player: str
    name: str
    place: int
    points: int
    wins: int
    races: int
    removed: bool


class Round(Struct, frozen=True):
    code: str
    round: int


class Series(Struct, frozen=True):
    rounds: int
    latest: str
    entries: list[SeriesEntry]
    host: str
    playing: list[Round]
    winner: str | None


class Attempt(Struct, frozen=True):
    code: str
    status: str
    standing: Standing | None
    points: int | None
    share: str | None


class Daily(Struct, frozen=True):
    game: str
    date: dt.date
    next_at: dt.datetime
    players: int
    attempt: Attempt | None
    streak: int | None
    left_running: str | None


class ArchivedDay(Struct, frozen=True):
    date: dt.date
    deal: Deal
    grade: str
    players: int
    best: str | None
    won: int
    median_ms: int | None


class DayEntry(Standing, kw_only=True):
    points: int | None
    code: str
    claimed: bool


class PeriodEntry(Struct, frozen=True):
    player: str
    name: str
    place: int
    points: int
    played: int
    won: int
    claimed: bool


class LadderEntry(Struct, frozen=True):
    player: str
    name: str
    place: int
    rating: int
    races: int
    claimed: bool


class Page(Struct, Generic[Entry], frozen=True):
    total: int
    offset: int
    entries: list[Entry]
    you: Entry | None


class DayBoard(Page[DayEntry], frozen=True):
    date: dt.date


class PeriodBoard(Page[PeriodEntry], frozen=True):
    start: dt.date | None
    end: dt.date | None


class Ladder(Page[LadderEntry], frozen=True):
    pass


class RatingChange(Struct, frozen=True):
    code: str
    rated_at: dt.datetime
    rating: int
    change: int
    opponent: Player


class RatingHistory(Struct, frozen=True):
    changes: list[RatingChange]
    next: int | None


class Run(Struct, frozen=True):
    game: str
    standing: Standing


class Opponent(Labelled, frozen=True):
    player: str
    name: str
    kind: str
    ghost_of: str | None


class Result(Struct, frozen=True):
    code: str
    game: str
    ended_at: dt.datetime
    daily: dt.date | None
    players: int
    ranked: bool
    standing: Standing
    kind: str
    deal: Deal | None
    hinted: bool
    opponents: list[Opponent]
    """The list holds at most the three best placed opponents."""


class History(Struct, frozen=True):
    results: list[Result]
    next: int | None


class UnfinishedRace(Struct, frozen=True):
    code: str
    game: str
    kind: str
    status: str
    role: str
    created_at: dt.datetime


class Unfinished(Struct, frozen=True):
    races: list[UnfinishedRace]
    next: int | None


class GameStats(Struct, frozen=True):
    game: str
    played: int
    won: int
    streak: int
    best: list[Result]


class Versus(Struct, frozen=True):
    wins: int
    losses: int
    ties: int


class Step(Struct, frozen=True):
    at_ms: int
    score: int
    action: Action
    changes: list[Change]


class Replay(Struct, frozen=True):
    player: str
    name: str
    board: Board
    steps: list[Step]


class Hint(Struct, frozen=True):
    verdict: str
    action: Action | None
    seq: int
    reason: str | None


class Analysis(Struct, frozen=True):
    verdict: str
    message: str
    move: int | None


class Reading(Struct, frozen=True):
    label: str
    layout: str


class CheckedLayout(Struct, frozen=True):
    layout: str | None
    """This is the canonical text, or None if the layout has several `readings`."""
    verdict: str | None
    readings: list[Reading]


class ReviewedMove(Struct, frozen=True):
    number: int
    text: str
    spent_ms: int
    undone: bool
    score: int


class Finding(Struct, frozen=True):
    kind: str
    move: int
    text: str


class Stretch(Struct, frozen=True):
    """After each of these moves the game was `lost`, or the solver's verdict is `unknown`."""

    verdict: str
    first: int
    last: int


class Verdicts(Struct, frozen=True):
    stretches: list[Stretch] | None
    """This is None until the solver has answered."""
    findings: list[Finding]
    """The most important comes first."""


class Review(Verdicts, frozen=True):
    moves: list[ReviewedMove]


class Notation(Struct, frozen=True):
    layout: str
    moves: str
    position: str
