"""What the bots saw, kept apart from what the cluster stored."""

import time
from dataclasses import dataclass, field

from samedeal_client import Board, Standing
from samedeal_client.messages import Diff, Snapshot
from samedeal_client.state import Sent


@dataclass(frozen=True)
class Sight:
    """A board that came in a snapshot or from a diff."""

    at: float
    seq: int
    board: Board
    is_snapshot: bool


@dataclass
class Game:
    """One bot's part in one race."""

    code: str
    player: str
    commitment: str
    is_fresh: bool
    """The race was offered as one on a deal that nobody had seen."""
    sent: list[Sent] = field(default_factory=list)
    sights: list[Sight] = field(default_factory=list)
    ending: Standing | None = None
    """None if the bot walked away."""
    is_left: bool = False

    def __str__(self):
        return f"race {self.code}, player {self.player}"

    @property
    def acknowledged(self):
        return [sent for sent in self.sent if sent.answered and not sent.refusal]

    def watch(self, race):
        def note(message):
            if isinstance(message, (Snapshot, Diff)) and race.board is not None:
                is_snapshot = isinstance(message, Snapshot)
                self.sights.append(Sight(time.monotonic(), race.seq, race.board, is_snapshot))

        race.listeners.append(note)

    def has_played_since(self, moment):
        return any(sight.at > moment and not sight.is_snapshot for sight in self.sights)

    def comeback(self, moment):
        """The last sight before reconnecting after `moment`, and the first move after, or None."""
        if not self.sights or self.sights[0].at > moment:
            return None  # it began afterwards, so any reconnection is another fault's
        has_reconnected, before = False, None
        for sight in self.sights:
            has_reconnected |= sight.is_snapshot and sight.at > moment
            if not has_reconnected:
                before = sight
            elif not sight.is_snapshot:
                return before, sight
        return None
