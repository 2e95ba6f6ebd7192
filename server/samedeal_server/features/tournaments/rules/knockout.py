"""Seeds a knockout, decides its ties and places its players. Seed 1 is the highest."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Final, Literal, TypeAlias

from msgspec import Struct

from samedeal_server.features.tournaments.rules.finishes import ranked

MAX_KNOCKOUT_PLAYERS: Final = 256
MAX_TIED_RACES: Final = 3

TieReason: TypeAlias = Literal["wins", "bye", "forfeit", "both_absent", "tied_races"]
Pair: TypeAlias = tuple[int | None, int | None]
"""Holds two seeds. None is a bye in the first round, and an undecided tie's winner later."""
TieKey: TypeAlias = tuple[int, int]
"""Holds a round's number, from 1, and the tie's slot in it, from 0."""


class Decision(Struct, frozen=True):
    winner: int
    reason: TieReason


def round_count(players: int) -> int:
    return max(players - 1, 1).bit_length()


def seeded(ratings: Mapping[str, int]) -> list[str]:
    """Returns the players, highest seed first. Equal ratings keep the order that they came in."""
    return sorted(ratings, key=lambda player: -ratings[player])


def bracket(players: int, decisions: Mapping[TieKey, Decision]) -> list[list[Pair]]:
    """Returns each round's ties. The best seeds get the byes, and meet as late as possible."""
    order = [1]
    while len(order) < players:
        order = [each for seed in order for each in (seed, 2 * len(order) + 1 - seed)]
    line = [seed if seed <= players else None for seed in order]
    rounds: list[list[Pair]] = []
    while len(line) > 1:
        rounds.append(list(zip(line[::2], line[1::2], strict=True)))
        decided = (decisions.get((len(rounds), slot)) for slot in range(len(line) // 2))
        line = [decision.winner if decision else None for decision in decided]
    return rounds


def decide(
    seeds: Sequence[int], winners: Sequence[int | None], first_to: int, absent: Collection[int]
) -> Decision | None:
    """Decides a tie from the winners of its races, or returns None if it needs another race."""
    if len(seeds) == 1:
        return Decision(seeds[0], "bye")
    present = [seed for seed in seeds if seed not in absent]
    if len(present) < len(seeds):
        return Decision(present[0], "forfeit") if present else Decision(min(seeds), "both_absent")
    wins = Counter(winners)
    for seed in seeds:
        if wins[seed] >= first_to:
            return Decision(seed, "wins")
    return Decision(min(seeds), "tied_races") if wins[None] >= MAX_TIED_RACES else None


def knocked_out(players: int, decisions: Mapping[TieKey, Decision]) -> dict[int, int]:
    """Maps the seed of each player who has lost a tie to its round."""
    return {
        seed: number
        for number, pairs in enumerate(bracket(players, decisions), 1)
        for slot, pair in enumerate(pairs)
        if (decision := decisions.get((number, slot)))
        for seed in pair
        if seed and seed != decision.winner
    }


def knockout_places(
    by_seed: Sequence[str], decisions: Mapping[TieKey, Decision], disqualified: Collection[str]
) -> dict[str, int]:
    """Ranks by the round reached, so both losing semi-finalists are third."""
    lost_in, never = knocked_out(len(by_seed), decisions), round_count(len(by_seed)) + 1
    return ranked(
        {
            player: (player in disqualified, -lost_in.get(seed, never))
            for seed, player in enumerate(by_seed, 1)
        }
    )
