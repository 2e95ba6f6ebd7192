"""The way from a request to a room, on this node or on the one that owns it."""

from functools import partial
from typing import Protocol

from samedeal_server.common.errors import Problem
from samedeal_server.race.messages import RaceView
from samedeal_server.race.players import Player
from samedeal_server.race.rematch import rematch_terms
from samedeal_server.race.views import race_view
from samedeal_server.rooms.commands import (
    Errand,
    FindKnownHint,
    HoldSeat,
    KeepHintedLine,
    Lapse,
    Look,
    OpenForHint,
    Outcome,
    Rematch,
    Wake,
)
from samedeal_server.rooms.hints import known_hint
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import Elsewhere, Rooms
from samedeal_server.rooms.room import Room
from samedeal_server.rooms.sessions import Entrance, LocalVisit


class OtherNodes(Protocol):
    async def ask(self, owner: str, errand: Errand) -> Outcome: ...

    async def entrance(self, owner: str, look: Look) -> Entrance: ...


class Desk:
    def __init__(self, rooms: Rooms, journal: Journal, others: OtherNodes | None) -> None:
        self._rooms, self._journal, self._others = rooms, journal, others

    async def view(self, code: str, viewer: Player | None = None) -> RaceView:
        """Looking at a finished race makes no room for it."""
        if self._rooms.in_memory(code) is None:
            race = await self._rooms.visible_race(code, viewer.id if viewer else None)
            if race.status == "finished":
                return race_view(race)
        return (await self.run(Look(code, viewer))).race

    async def entrance(self, code: str, viewer: Player | None) -> Entrance:
        look = Look(code, viewer)
        try:
            return partial(LocalVisit, await self._room_for(look), self._journal)
        except Elsewhere as elsewhere:
            if self._others is None:
                raise
            return await self._others.entrance(elsewhere.owner, look)

    async def run(self, errand: Errand) -> Outcome:
        try:
            room = await self._room_for(errand)
        except Elsewhere as elsewhere:
            if self._others is None:
                raise
            return await self._others.ask(elsewhere.owner, errand)
        return await self._run_in(room, errand)

    async def run_here(self, errand: Errand) -> Outcome:
        return await self._run_in(await self._room_for(errand), errand)

    async def _room_for(self, errand: Errand) -> Room:
        room = await self._rooms.get(errand.code)
        if not isinstance(errand, Wake | Lapse | KeepHintedLine):  # the server's own
            await self._rooms.check_visible(room.race, errand.player.id if errand.player else None)
        return room

    async def _run_in(self, room: Room, errand: Errand) -> Outcome:
        """Neither the outcome nor a refusal is given before what it rests on is stored."""
        hint = None
        try:
            match errand:
                case FindKnownHint(player=player):
                    hint = known_hint(room.race, player, room.hinted_lines)
                case KeepHintedLine(line=line):
                    room.hinted_lines.add(line)
                case HoldSeat(player=player):
                    room.hold_seat(player)
                case OpenForHint(player=player):
                    room.amend(lambda race: race.open_for_hint(player))
                case Lapse():
                    room.lapse()
                case Rematch(player=player):
                    return await self._rematch(room, player)
            room.check_sound()
            outcome = Outcome(race_view(room.race), hint=hint)
        except Problem:
            await self._journal.stored()
            raise
        await self._journal.stored()
        return outcome

    async def _rematch(self, room: Room, player: Player) -> Outcome:
        """Gives the next round, with a seat held for a player."""
        terms = rematch_terms(room.race, player)
        await self._journal.stored()  # the next round reads the series from the database
        code, is_new = await self._rooms.create(terms, roster=tuple(room.race.seats))
        room.amend(lambda race: setattr(race, "rematch", code))
        await self._journal.stored()  # or it could miss a finish that sent it no notice
        errand = HoldSeat(code, player) if player.id in room.race.seats else Wake(code)
        return Outcome((await self.run(errand)).race, is_new)
