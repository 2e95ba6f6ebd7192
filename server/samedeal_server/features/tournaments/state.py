"""One tournament as it was read from the tables, and what follows from that."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Final

from msgspec import Struct

from samedeal_server.features.tournaments.limits import (
    LAST_ROUND_STRIKES_WITHIN,
    MAX_PAUSE,
    MAX_WAIT_FOR_START,
)
from samedeal_server.features.tournaments.plan import Plan
from samedeal_server.features.tournaments.rules.finishes import Finish, sole_first
from samedeal_server.features.tournaments.rules.knockout import (
    Decision,
    Pair,
    TieKey,
    bracket,
    knockout_places,
)
from samedeal_server.features.tournaments.rules.league import Scores, league_places, score_round
from samedeal_server.features.tournaments.rules.repeating import RepeatPeriod
from samedeal_server.features.tournaments.views import (
    CancelReason,
    Departure,
    TournamentRaceState,
    TournamentStatus,
)

UNFINISHED: Final = ("open", "running")
LIVE: Final = ("lobby", "started")
DISQUALIFYING: Final = ("removed", "banned")
_PODIUM_PLACES: Final = 3


class Head(Struct, kw_only=True):
    """A row of `tournaments`."""

    id: str
    name: str
    organiser_id: str
    club_id: str | None
    plan: Plan
    cycle_id: str
    edition: int = 1
    repeat_every: RepeatPeriod | None = None
    repeat_zone: str | None = None
    repeat_from: str | None = None
    unattended: int = 0
    status: TournamentStatus = "open"
    cancelled_because: CancelReason | None = None
    round: int = 0
    paused: bool = False
    created_at: datetime
    starts_at: datetime | None
    break_ends_at: datetime | None = None
    ended_at: datetime | None = None
    due_at: datetime | None = None
    to_judge: int = 0
    version: int = 0
    deals_missing: dict[str, int] = {}
    """Races wait for these."""
    deals_ahead: dict[str, int] = {}

    @property
    def start_deadline(self) -> datetime:
        """Returns when an open tournament starts or is cancelled."""
        return self.starts_at or self.created_at + MAX_WAIT_FOR_START

    @property
    def next_round_at(self) -> datetime | None:
        return self.break_ends_at and self.break_ends_at + MAX_PAUSE * self.paused

    @property
    def strikes_end_at(self) -> datetime | None:
        return self.ended_at and self.ended_at + LAST_ROUND_STRIKES_WITHIN

    @property
    def next_deadline(self) -> datetime | None:
        if self.status == "open":
            return self.start_deadline
        return self.next_round_at or (self.strikes_end_at if self.to_judge else None)

    def takes_strikes(self, now: datetime) -> bool:
        return self.strikes_end_at is None or now < self.strikes_end_at


class Entry(Struct):
    player: str
    name: str
    number: int
    called: bool
    departure: Departure | None
    podium: int | None = None


class StoredRace(Struct):
    """A row of `tournament_races`, with what its race says."""

    round: int
    slot: int
    number: int
    called: int
    state: TournamentRaceState
    race_id: int | None
    deal_id: int | None
    code: str | None
    status: str | None
    """This is the race's own, which `state` lags behind. A race that is gone has none."""
    showed_up: list[str] | None = None
    finishes: list[Finish] = []
    """These are empty until `state` is finished."""

    @property
    def is_lost(self) -> bool:
        """It is gone, and left no word of who came."""
        return self.state == "expired" and self.showed_up is None


@dataclass
class State:
    head: Head
    organiser_id: str
    """A club's tournament has the club's organiser, whoever made it."""
    organiser_departure: Departure | None
    entries: dict[str, Entry]
    """These are in the order of their numbers."""
    races: list[StoredRace]
    decisions: dict[TieKey, Decision]

    @property
    def plan(self) -> Plan:
        return self.head.plan

    @property
    def listed(self) -> list[str]:
        """Returns the players of the table. Once a knockout has started, they are by seed."""
        return [id_ for id_, each in self.entries.items() if each.called or not each.departure]

    @property
    def staying(self) -> list[str]:
        return [id_ for id_, each in self.entries.items() if not each.departure]

    @property
    def rounds(self) -> int:
        return self.plan.rounds_for(len(self.listed))

    @property
    def bracket(self) -> list[list[Pair]]:
        return bracket(len(self.listed), self.decisions) if self.head.round else []

    def players_in(self, slots: Collection[int]) -> list[str]:
        """Returns the players of these ties of the current round, or all who are in a league."""
        if self.plan.is_league:
            return self.staying
        by_seed, pairs = self.listed, self.bracket[self.head.round - 1]
        return [by_seed[seed - 1] for slot in slots for seed in pairs[slot] if seed]

    def races_by_tie(self) -> defaultdict[TieKey, list[StoredRace]]:
        """Groups the races. A league's round is like a tie in slot 0."""
        grouped = defaultdict[TieKey, list[StoredRace]](list)
        for race in self.races:
            grouped[race.round, race.slot].append(race)
        return grouped

    def scores(self) -> list[Scores]:
        """Returns a league's scores, for each round that has begun."""
        played = {race.round: race for race in self.races if race.finishes}
        return [
            score_round(race.finishes, race.called) if (race := played.get(number)) else {}
            for number in range(1, self.head.round + 1)
        ]

    def winner_of(self, race: StoredRace) -> str | None:
        """A strike moves the next player up in a league, and disqualifies in a knockout."""
        counted = [each for each in race.finishes if not (self.plan.is_league and each.struck)]
        first = sole_first(counted)
        return first.player if first and not first.struck else None

    def with_struck_wins(self) -> set[str]:
        firsts = [] if self.plan.is_league else [sole_first(race.finishes) for race in self.races]
        return {first.player for first in firsts if first and first.struck}

    def disqualified(self) -> set[str]:
        ejected = (id_ for id_, e in self.entries.items() if e.departure in DISQUALIFYING)
        return self.with_struck_wins().union(ejected)

    def held_wins(self) -> list[tuple[StoredRace, Finish]]:
        """Returns the undecided held results that count: in a league, every one earns points."""
        return [
            (race, finish)
            for race in self.races
            for finish in race.finishes
            if finish.held and (self.plan.is_league or finish is sole_first(race.finishes))
        ]

    def can_strike(self, race: StoredRace, now: datetime) -> bool:
        return race.round == self.head.round and self.head.takes_strikes(now)

    def strikes_to_undo(self, now: datetime) -> list[tuple[StoredRace, Finish]]:
        """Returns the organiser's strikes of held wins that could still be made now."""
        races = [race for race in self.races if self.can_strike(race, now)]
        return [(race, each) for race in races for each in race.finishes if each.struck_by_ruling]

    def count_to_judge(self, now: datetime) -> int:
        """Counts the held wins to remind the organiser of, who cannot release their own."""
        if self.head.status == "cancelled" or not self.head.takes_strikes(now):
            return 0
        return sum(finish.player != self.organiser_id for _, finish in self.held_wins())

    def places(self) -> dict[str, int]:
        if self.plan.is_league:
            return league_places(self.listed, self.scores(), self.disqualified())
        return knockout_places(self.listed, self.decisions, self.disqualified())

    def podium(self) -> dict[str, int]:
        """Leaves out anyone who missed all their races, and does not fill a place that is left."""
        if self.head.status != "finished":
            return {}
        came = {finish.player for race in self.races for finish in race.finishes}
        came.update(player for race in self.races for player in race.showed_up or ())
        came.update(self._unopposed())
        eligible = came - self.disqualified() - {finish.player for _, finish in self.held_wins()}
        return {
            player: place
            for player, place in self.places().items()
            if place <= _PODIUM_PLACES and player in eligible
        }

    def _unopposed(self) -> set[str]:
        """Returns those who stayed in a knockout, but had only byes and opponents who had left."""
        if self.plan.is_league:
            return set()
        by_seed, pairs = self.listed, self.bracket
        seeds = {seed for race in self.races for seed in pairs[race.round - 1][race.slot]}
        return set(self.staying) - {by_seed[seed - 1] for seed in seeds if seed}
