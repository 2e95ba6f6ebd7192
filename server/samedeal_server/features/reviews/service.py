"""Builds reviews and games as text without holding up the races that are running."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Final, TypeVar

from msgspec.structs import replace

from samedeal_engine.notation import describe_actions
from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import Database
from samedeal_server.features.reviews import rules
from samedeal_server.features.reviews.finding_rules import Review, findings
from samedeal_server.features.reviews.lead_rules import Rival, compare
from samedeal_server.features.reviews.line_rules import boards_after, position_key
from samedeal_server.features.reviews.queries import best_other_attempt, ms_before_finish
from samedeal_server.features.reviews.verdict_service import VerdictService
from samedeal_server.race.race import Race
from samedeal_server.race.record import actions_of, unpack_record
from samedeal_server.race.seat import Seat
from samedeal_server.rooms.registry import Rooms

T = TypeVar("T")

_WORK_SECONDS: Final = 0.002
_PAUSE_SECONDS: Final = 0.002
_MAX_CACHED_MOVES: Final = 30_000


class Reviews:
    def __init__(self, database: Database, rooms: Rooms, verdicts: VerdictService) -> None:
        self.verdicts = verdicts
        self._database, self._rooms = database, rooms
        self._cache: dict[tuple[int, int], Review] = {}
        self._pause_at = 0.0

    async def in_slices(self, items: Iterable[T]) -> list[T]:
        """Makes the list with pauses. All callers share one allowance of time between pauses."""
        made = []
        for item in items:
            made.append(item)
            if time.perf_counter() >= self._pause_at:
                await asyncio.sleep(_PAUSE_SECONDS)
                if time.perf_counter() >= self._pause_at + _PAUSE_SECONDS:
                    self._pause_at = time.perf_counter() + _WORK_SECONDS
        return made

    async def review(
        self, race: Race, seat: Seat, rival: Rival | None, verdicts: str | None
    ) -> Review:
        key = race.id, seat.number
        timed = self._cache.get(key) or await self._timed(race, seat)
        self._cache[key] = timed
        while sum(len(each.moves) + 100 for each in self._cache.values()) > _MAX_CACHED_MOVES:
            del self._cache[next(iter(self._cache))]
        stretches = list(rules.stretches(timed.moves, verdicts)) if verdicts else None
        review = replace(timed, name=seat.player.name, rival=rival, stretches=stretches)
        review.findings = findings(review)
        return review

    async def rival(
        self, race: Race, seat: Seat, rival_id: str | None, viewer_id: str | None
    ) -> Rival | None:
        """Compares with the player asked for, or else with the best of the others who moved."""
        own_home = race.dealt.cards_home
        if rival_id is not None:
            if (named := seat_named(race, rival_id)) is seat:
                raise ApiError("bad_request", "a player cannot be their own `rival`")
            return compare(seat, named, race.code, own_home)
        if challenge := race.config.challenge:
            with suppress(ApiError):  # The viewer may have left the club whose event this was.
                if code := await self._database.read(best_other_attempt, challenge.id, race.id):
                    race = await self._rooms.visible_race(code, viewer_id)
        others = (other for other in race.seats.values() if other is not seat and other.moves)
        best = min(others, key=lambda other: other.rank_key, default=None)
        return compare(seat, best, race.code, own_home) if best else None

    async def _timed(self, race: Race, seat: Seat) -> Review:
        """Returns the parts of a review that never change."""
        actions, dealt = actions_of(seat.record), race.dealt
        described = await self.in_slices(describe_actions(race.rules, dealt, actions))
        entries = await self.in_slices(unpack_record(seat.record))
        times = [0, *(entry.at_ms for entry in entries)]
        moves = await self.in_slices(
            rules.ReviewedMove(
                number=number,
                text=words.text,
                spent_ms=entry.at_ms - times[number - 1],
                undone=words.undone,
                at_ms=entry.at_ms,
                score=entry.score,
                cards=words.cards + words.auto_played,
            )
            for number, (words, entry) in enumerate(zip(described, entries, strict=True), 1)
        )
        boards = boards_after(race.rules, dealt, actions)
        positions = await self.in_slices(position_key(race.rules, board) for board in boards)
        taken_back = rules.taken_back(moves, actions)
        return Review(
            player=seat.player.id,
            name=seat.player.name,
            bot_account=seat.player.bot_account,
            won=seat.state == "won",
            moves=moves,
            pauses=rules.pauses(moves),
            final_pause_ms=rules.final_pause_ms(moves, await self._ended_ms(race, seat)),
            taken_back=taken_back,
            taken_back_ms=sum(run.ms for run in taken_back),
            circles=rules.circles(moves, actions, [position_key(race.rules, dealt), *positions]),
            rival=None,
            stretches=None,
            findings=[],
        )

    async def _ended_ms(self, race: Race, seat: Seat) -> int:
        """Returns the race time at which a person gave up or ran out of time, and otherwise 0."""
        if seat.state == "won" or seat.kind != "person":
            return 0
        earlier_ms = await self._database.read(ms_before_finish, race.id, seat.number)
        return min(race.end_ms - race.start_ms - earlier_ms, race.ends_ms)


def seat_named(race: Race, player_id: str) -> Seat:
    if player_id not in race.seats:
        raise ApiError("not_found", f"nobody with the id {player_id[:32]!r} played in this race")
    return race.seats[player_id]
