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
