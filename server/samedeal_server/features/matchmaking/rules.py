"""Who meets whom in quick match."""

from collections.abc import Callable, Iterable, Iterator
from typing import Final

from msgspec import Struct

FIRST_REACH: Final = 150
REACH_PER_SECOND: Final = 50
_NEIGHBOURS: Final = 20


class Seeker(Struct, frozen=True, eq=False):
    player: str
    rating: int
    waited: float
    """In seconds."""

    def accepts(self, other: "Seeker") -> bool:
        """The longer wait of the two decides, so nobody is kept waiting by a newcomer."""
        reach = FIRST_REACH + REACH_PER_SECOND * max(self.waited, other.waited)
        return abs(self.rating - other.rating) <= reach


def pairs(
    seekers: Iterable[Seeker], may_meet: Callable[[str, str], bool]
) -> Iterator[tuple[Seeker, Seeker]]:
    """Whoever has waited longest chooses first, and gets the nearest rating within reach."""
    by_rating = sorted(seekers, key=lambda seeker: seeker.rating)
    for seeker in sorted(by_rating, key=lambda seeker: -seeker.waited):
        if seeker not in by_rating:
            continue
        index = by_rating.index(seeker)
        nearby = by_rating[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
        nearby.sort(key=lambda other: (abs(other.rating - seeker.rating), -other.waited))
        for other in nearby:
            if other != seeker and seeker.accepts(other) and may_meet(seeker.player, other.player):
                by_rating.remove(seeker)
                by_rating.remove(other)
                yield seeker, other
                break
