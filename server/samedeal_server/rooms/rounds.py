"""Groups the rooms of each series, which together know whether its host is still connected."""

from typing import Generic, Protocol, TypeVar

from samedeal_server.race.lobby import Lobby
from samedeal_server.race.race import Race
from samedeal_server.race.series import Series
from samedeal_server.rooms.audience import Audience


class Round(Protocol):
    race: Race
    lobby: Lobby
    audience: Audience


R = TypeVar("R", bound=Round)


class Rounds(Generic[R]):
    def __init__(self) -> None:
        self._by_series: dict[int, list[R]] = {}

    def add(self, room: R) -> None:
        if series := room.race.series:
            self._by_series.setdefault(series.id, []).append(room)

    def remove(self, room: R) -> None:
        if series := room.race.series:
            self._by_series[series.id].remove(room)
            if not self._by_series[series.id]:
                del self._by_series[series.id]

    def look_for_host(self, series: Series, now: int) -> list[R]:
        """Tells the series' lobbies whether the host is here, and returns their rooms.

        A host who is in a round that is still being played has not left the next round's lobby.
        """
        rooms = self._by_series.get(series.id, [])
        unfinished = [room for room in rooms if room.race.status != "finished"]
        clients = (client for room in unfinished for client in room.audience.all_of(series.host))
        is_here = any(not client.passive for client in clients)
        lobbies = [room for room in unfinished if room.race.status == "lobby"]
        for room in lobbies:
            room.lobby.note_host(is_here=is_here, now=now)
        return lobbies
