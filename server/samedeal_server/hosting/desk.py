"""The way from a request to a room, on this node or on the one that owns it."""

from functools import partial
from typing import Protocol

from samedeal_server.hosting.errands import (
    Errand,
    HoldSeat,
    Lapse,
    OpenForHint,
    Outcome,
    Rematch,
    Wake,
)
from samedeal_server.hosting.journal import Journal
from samedeal_server.hosting.room import Room
from samedeal_server.hosting.rooms import Elsewhere, Rooms
from samedeal_server.hosting.visits import Entrance, LocalVisit
from samedeal_server.race.messages import RaceView
from samedeal_server.race.players import Player
from samedeal_server.race.problems import Problem
from samedeal_server.race.rematch import rematch_terms
from samedeal_server.race.views import race_view


class OtherNodes(Protocol):
    async def ask(self, owner: str, errand: Errand) -> Outcome: ...

    async def entrance(self, owner: str, code: str) -> Entrance: ...


class Desk:
    def __init__(self, rooms: Rooms, journal: Journal, others: OtherNodes | None) -> None:
        self._rooms, self._journal, self._others = rooms, journal, others

    async def view(self, code: str) -> RaceView:
        """Looking at a finished race makes no room for it."""
        if self._rooms.in_memory(code) is None:
            race = await self._rooms.stored_race(code)
            if race.status == "finished":
                return race_view(race)
        return (await self.run(Wake(code))).race

    async def entrance(self, code: str) -> Entrance:
        try:
            return partial(LocalVisit, await self._rooms.get(code), self._journal)
        except Elsewhere as elsewhere:
            if self._others is None:
                raise
            return await self._others.entrance(elsewhere.owner, code)

    async def run(self, errand: Errand) -> Outcome:
        try:
            room = await self._rooms.get(errand.code)
        except Elsewhere as elsewhere:
            if self._others is None:
                raise
            return await self._others.ask(elsewhere.owner, errand)
        return await self._run_in(room, errand)

    async def run_here(self, errand: Errand) -> Outcome:
        return await self._run_in(await self._rooms.get(errand.code), errand)

    async def _run_in(self, room: Room, errand: Errand) -> Outcome:
        """Neither the outcome nor a refusal is given before what it rests on is stored."""
        try:
            match errand:
                case HoldSeat(player=player):
                    room.hold_seat(player)
                case OpenForHint(player=player):
                    room.amend(lambda race: race.open_for_hint(player))
                case Lapse():
                    room.lapse()
                case Rematch(player=player):
                    return await self._rematch(room, player)
            outcome = Outcome(race_view(room.race))
        except Problem:
            await self._journal.stored()
            raise
        await self._journal.stored()
        return outcome

    async def _rematch(self, room: Room, player: Player) -> Outcome:
        """Gives the next round, with a seat held for a player."""
        host_is_here = bool(room.audience.all_of(room.race.terms.host))
        terms = rematch_terms(room.race, player, host_is_here=host_is_here)
        code, is_new = await self._rooms.create(terms)
        room.amend(lambda race: setattr(race, "rematch", code))
        errand = HoldSeat(code, player) if player.id in room.race.seats else Wake(code)
        return Outcome((await self.run(errand)).race, is_new)
