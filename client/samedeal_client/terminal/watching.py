"""Chooses the one board that the terminal shows to someone who is not playing."""

from samedeal_client.connection import Connection
from samedeal_client.errors import ClientError
from samedeal_client.models import Change, Standing
from samedeal_client.terminal.names import find_player


class Watching:
    def __init__(self, seat: Connection) -> None:
        self.changes: list[Change] = []
        self._seat, self._is_by_name = seat, False

    @property
    def player(self) -> str | None:
        """Returns the player whose board is followed, once it has come."""
        return next(iter(self._seat.boards), None)

    def keep_up(self) -> None:
        """Moves on to the leader when the followed game ends, unless it was chosen by name."""
        if self._seat.race.status != "running" or self._is_by_name:
            return
        playing = [each.player for each in self._open_boards() if not each.over]
        if playing and not set(playing) & set(self._seat.following):
            self._seat.follow(playing[:1])

    def choose(self, who: str) -> None:
        """Follows the player of that name, or without one the leader."""
        names = {each.player: each.name for each in self._open_boards()}
        if not names or self._seat.race.status in ("lobby", "countdown"):
            raise ClientError("no board is open to you now")
        if not (player := find_player(who, names) if who else next(iter(names))):
            raise ClientError("type watch and the name of a player whose board is open")
        self._is_by_name = bool(who)
        self._seat.follow([player])

    def _open_boards(self) -> list[Standing]:
        """Returns the others who may be followed now, with the most cards home first."""
        race, you = self._seat.race, self._seat.you
        own = race.standing_of(you)
        if own and not own.over:
            return []
        sees_all = race.boards == "host" and race.host == you and not own
        return [
            each
            for each in sorted(race.standings, key=lambda each: (each.over, -each.score))
            if (sees_all or each.player in race.open_boards) and each is not own
        ]
