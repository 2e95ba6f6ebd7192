"""Scores a league."""

from collections.abc import Collection, Mapping, Sequence
from typing import Final, TypeAlias

from msgspec import Struct

from samedeal_server.features.tournaments.rules.finishes import Finish, ranked
from samedeal_server.race.standings import FORFEIT

MAX_LEAGUE_PLAYERS: Final = 100
_UNPLACED: Final = MAX_LEAGUE_PLAYERS + 1


class Score(Struct, frozen=True):
    place: int
    points: int


Scores: TypeAlias = Mapping[str, Score]


def score_round(finishes: Sequence[Finish], called: int) -> Scores:
    """Gives first place a point for each player who was called, and each later place one fewer.

    A result that was struck, or that has no move, gets no place.
    """
    keys = {f.player: f.rank_key for f in finishes if not f.struck and f.rank_key != FORFEIT}
    return {player: Score(place, called - place + 1) for player, place in ranked(keys).items()}


def total_points(player: str, rounds: Sequence[Scores]) -> int:
    return sum(scores[player].points for scores in rounds if player in scores)


def league_places(
    players: Sequence[str], rounds: Sequence[Scores], disqualified: Collection[str]
) -> dict[str, int]:
    """Ranks by points, then by the most firsts, seconds and so on, then by the latest round."""

    def key(player: str) -> tuple[int, ...]:
        taken = [scores[player].place if player in scores else _UNPLACED for scores in rounds]
        return player in disqualified, -total_points(player, rounds), *sorted(taken), *taken[::-1]

    return ranked({player: key(player) for player in players})
