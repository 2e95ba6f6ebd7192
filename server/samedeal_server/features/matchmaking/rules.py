"""Decides who meets whom in quick match."""

from collections.abc import Callable, Iterable, Iterator
from typing import Final

from msgspec import Struct

FIRST_RATING_RANGE: Final = 150
RATING_RANGE_PER_SECOND: Final = 50
_NEIGHBOURS: Final = 20


class Candidate(Struct, frozen=True, eq=False):
    player: str
    rating: int
    waited: float
    """Is the time in the queue, in seconds."""

    def accepts(self, other: "Candidate") -> bool:
        """Returns whether the two ratings are close enough.

        The longer wait of the two decides, so nobody is kept waiting by a newcomer.
        """
        widest = FIRST_RATING_RANGE + RATING_RANGE_PER_SECOND * max(self.waited, other.waited)
        return abs(self.rating - other.rating) <= widest


def pairs(
    candidates: Iterable[Candidate], may_meet: Callable[[str, str], bool]
) -> Iterator[tuple[Candidate, Candidate]]:
    """Yields pairs. Whoever has waited longest goes first, and gets the nearest rating in range."""
    by_rating = sorted(candidates, key=lambda candidate: candidate.rating)
    for candidate in sorted(by_rating, key=lambda candidate: -candidate.waited):
        if candidate not in by_rating:
            continue
        index = by_rating.index(candidate)
        nearby = by_rating[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
        nearby.sort(key=lambda other: (abs(other.rating - candidate.rating), -other.waited))
        for other in nearby:
            if (
                other != candidate
                and candidate.accepts(other)
                and may_meet(candidate.player, other.player)
            ):
                by_rating.remove(candidate)
                by_rating.remove(other)
                yield candidate, other
                break


class Entry(Struct, frozen=True):
    """A player in the queue, with a rating for each game that they wait for, first choice first."""

    player: str
    ratings: dict[str, int]
    waited: float


def matches(
    entries: Iterable[Entry], may_meet: Callable[[str, str], bool]
) -> Iterator[tuple[str, tuple[str, str]]]:
    """Yields games with a pair for each. The games of whoever has waited longest go first."""
    left = {entry.player: entry for entry in sorted(entries, key=lambda entry: -entry.waited)}
    for game in dict.fromkeys(game for entry in left.values() for game in entry.ratings):
        candidates = [
            Candidate(entry.player, entry.ratings[game], entry.waited)
            for entry in left.values()
            if game in entry.ratings
        ]
        for one, other in pairs(candidates, may_meet):
            del left[one.player], left[other.player]
            yield game, (one.player, other.player)
