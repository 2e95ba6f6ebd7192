"""Finds the rooms that a notice concerns, without looking at any other."""

from collections.abc import Hashable
from typing import Generic, Literal, TypeAlias, TypeVar

from samedeal_server.race.race import Race

R = TypeVar("R", bound=Hashable)
Subject: TypeAlias = Literal["player", "challenge", "series"]


class RoomIndex(Generic[R]):
    def __init__(self) -> None:
        self._rooms: dict[tuple[Subject, Hashable], dict[R, None]] = {}
        self._keys: dict[R, list[tuple[Subject, Hashable]]] = {}

    def add(self, room: R, subject: Subject, id_: Hashable) -> None:
        key = subject, id_
        rooms = self._rooms.setdefault(key, {})
        if room not in rooms:
            rooms[room] = None
            self._keys.setdefault(room, []).append(key)

    def add_race(self, room: R, race: Race) -> None:
        """Under all that the race names. Those who come later are added as they come."""
        series = race.series
        for player_id in (*race.seats, *((*series.roster, *series.removed) if series else ())):
            self.add(room, "player", player_id)
        if series:
            self.add(room, "series", series.id)
        if race.config.challenge:
            self.add(room, "challenge", race.config.challenge.id)

    def remove(self, room: R) -> None:
        for key in self._keys.pop(room, ()):
            del self._rooms[key][room]
            if not self._rooms[key]:
                del self._rooms[key]

    def rooms(self, subject: Subject, id_: Hashable) -> list[R]:
        return list(self._rooms.get((subject, id_), ()))
