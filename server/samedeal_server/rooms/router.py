"""Routes a request to its race's room, on this node or on the node that owns the race."""

from functools import partial
from typing import Protocol, assert_never

from samedeal_server.common.errors import ApiError
from samedeal_server.race.messages import RaceView
from samedeal_server.race.rematch import rematch_config
from samedeal_server.race.seat import Player
from samedeal_server.race.views import race_view
from samedeal_server.rooms.commands import (
    CommandResult,
    Expire,
    FindKnownHint,
    GiveUpSeat,
    HoldSeat,
    KeepHintedLine,
    LoadRoom,
    OpenForHint,
    Rematch,
    RoomCommand,
    ViewRace,
)
from samedeal_server.rooms.hints import known_hint
from samedeal_server.rooms.journal import Journal
from samedeal_server.rooms.registry import OwnedElsewhere, Rooms
from samedeal_server.rooms.room import Room
from samedeal_server.rooms.sessions import LocalSession, SessionOpener
from samedeal_server.rooms.store.new_races import RaceToAdd


class OtherNodes(Protocol):
    async def ask(self, owner: str, command: RoomCommand) -> CommandResult: ...

    async def session_opener(self, owner: str, command: ViewRace) -> SessionOpener: ...


class RoomRouter:
    def __init__(self, rooms: Rooms, journal: Journal, others: OtherNodes | None) -> None:
        self._rooms, self._journal, self._others = rooms, journal, others

    async def view(self, code: str, viewer: Player | None = None) -> RaceView:
        """Returns the race's public view. A finished race is read without loading a room."""
        if self._rooms.in_memory(code) is None:
            race = await self._rooms.visible_race(code, viewer.id if viewer else None)
            if race.status == "finished":
                return race_view(race)
        return (await self.run(ViewRace(code, viewer))).race

    async def session_opener(self, code: str, viewer: Player | None) -> SessionOpener:
        command = ViewRace(code, viewer)
        try:
            return partial(LocalSession, await self._room_for(command), self._journal)
        except OwnedElsewhere as elsewhere:
            if self._others is None:
                raise
            return await self._others.session_opener(elsewhere.owner, command)

    async def run(self, command: RoomCommand) -> CommandResult:
        try:
            room = await self._room_for(command)
        except OwnedElsewhere as elsewhere:
            if self._others is None:
                raise
            return await self._others.ask(elsewhere.owner, command)
        return await self._run_in(room, command)

    async def run_here(self, command: RoomCommand) -> CommandResult:
        return await self._run_in(await self._room_for(command), command)

    async def _room_for(self, command: RoomCommand) -> Room:
        room = await self._rooms.get(command.code)
        # Only the server gives these commands, so there is no viewer to check.
        if not isinstance(command, LoadRoom | GiveUpSeat | Expire | KeepHintedLine):
            await self._rooms.check_visible(
                room.race, command.player.id if command.player else None
            )
            # Whoever takes a seat comes through here first, on the node that owns the race.
            if command.player and room.race.status == "lobby":
                await self._rooms.read_track_records(room.race, [command.player.id])
        return room

    async def _run_in(self, room: Room, command: RoomCommand) -> CommandResult:
        """Runs a command, and returns or raises only once the state behind that is stored."""
        hint = None
        try:
            match command:
                case FindKnownHint(player=player):
                    hint = known_hint(room.race, player, room.hinted_lines)
                case KeepHintedLine(line=line):
                    room.hinted_lines.add(line)
                case HoldSeat(player=player):
                    room.hold_seat(player)
                case OpenForHint(player=player):
                    room.amend(lambda race: race.open_for_hint(player))
                case GiveUpSeat(player_id=player_id):
                    room.give_up_seat(player_id)
                case Expire():
                    room.expire()
                case Rematch(player=player):
                    return await self._rematch(room, player)
                case LoadRoom() | ViewRace():
                    pass  # Getting the room has done all that they ask.
                case _:
                    assert_never(command)
            room.check_not_failed()
            result = CommandResult(race_view(room.race), hint=hint)
        except ApiError:
            await self._journal.stored()
            raise
        await self._journal.stored()
        return result

    async def _rematch(self, room: Room, player: Player) -> CommandResult:
        """Finds or makes the next round, and holds a seat in it if the asker played this one."""
        config = rematch_config(room.race, player)
        await self._journal.stored()  # The next round reads the series from the database.
        code, is_new = None, False
        if config.first_to:  # The room may not yet have heard of a forfeit in the next lobby.
            stored = await self._rooms.stored_race(room.race.code)
            if (series := stored.series) and series.match and series.match.by_forfeit:
                room.amend(lambda race: setattr(race, "series", series))
            config, code = rematch_config(stored, player), stored.rematch
        if code is None:
            follows = None if config.series else room.race.config.series or room.race.id
            wanted = RaceToAdd(config, roster=tuple(room.race.seats), follows=follows)
            code, is_new = await self._rooms.create(wanted)
        room.amend(lambda race: setattr(race, "rematch", code))
        # Otherwise the next round could miss a finish that sent it no notice.
        await self._journal.stored()
        command = HoldSeat(code, player) if player.id in room.race.seats else LoadRoom(code)
        return CommandResult((await self.run(command)).race, is_new)
