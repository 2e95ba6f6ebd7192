"""Skill, as openskill estimates it, and the number that players see."""

from typing import Final

from msgspec import Struct
from openskill.models import PlackettLuce

PROVISIONAL_RACES: Final = 10
LADDER_OPPONENTS: Final = 5
SEASONED_RACES: Final = 3
"""An opponent counts towards the ladder only if they had already played this many races."""

_MODEL: Final = PlackettLuce()
_FIRST_RATING: Final = 1500
_POINTS_PER_MU: Final = 30


class Skill(Struct, frozen=True):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def rating(self) -> int:
        """Converts `mu` alone. Subtracting `sigma` would raise a rating for merely playing."""
        return round(_FIRST_RATING + (self.mu - _MODEL.mu) * _POINTS_PER_MU)


def after_race(skills: list[Skill], places: list[int]) -> list[Skill]:
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills]
    rated = _MODEL.rate(teams, ranks=[float(place) for place in places])
    return [Skill(player.mu, player.sigma) for (player,) in rated]


def is_on_ladder(races: int, seasoned_opponents: int) -> bool:
    return races >= PROVISIONAL_RACES and seasoned_opponents >= LADDER_OPPONENTS
