"""Tracks one client's view of a race, with no I/O. Messages go in, and frames go to `outbox`.

An action stays in `pending` until it is answered, and the state remembers whether the player asked
to be ready, to resign or to follow boards. So `resume` can resend what a lost connection dropped.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import assert_never

import msgspec

from samedeal_client.actions import Action, AnyAction, as_action
from samedeal_client.errors import ActionRefused
from samedeal_client.messages import (
    Announcement,
    BoardDiff,
    Diff,
    Error,
    FollowedBoard,
    Message,
    Progress,
    RaceChanged,
    Reaction,
    Refused,
    Requeued,
    Snapshot,
)
from samedeal_client.models import Board, Standing, apply_changes


@dataclass
class Sent:
    seq: int
    action: Action
    answered: bool = False
    refusal: ActionRefused | None = None


class RaceState:
    def __init__(
        self, snapshot: Snapshot, watch: bool = False, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.watch = watch
        self.pending: deque[Sent] = deque()
        self.outbox: deque[str] = deque()
        self.commitment: str | None = None
        """This is the first commitment shown, which is the one to check the seed against."""
        self.following: list[str] = []
        self.boards: dict[str, Board] = {}
        """These are the followed players' boards, as far as the server has sent them."""
        self._clock = clock
        self._refusals_to_ignore = 0
        self._wants_ready = self._wants_resign = False
        self._restore(snapshot)

    @property
    def me(self) -> Standing | None:
        """Returns this player's standing, or None for a spectator."""
        return None if self.watch else self.race.standing_of(self.you)

    @property
    def playing(self) -> bool:
        return self.board is not None and self.me is not None and self.me.state == "playing"

    @property
    def settled(self) -> bool:
        """Returns whether the server has answered every action and any resignation."""
        return not self.pending and not self._resigning

    @property
    def elapsed_ms(self) -> int:
        running = self._ms_since_sync() if self.race.status == "running" else 0
        return min(self._elapsed_ms + running, self.race.limit_ms)

    @property
    def countdown_ms(self) -> int | None:
        return self._left_of(self._countdown_ms)

    @property
    def deadline_ms(self) -> int | None:
        """Returns the time left to get ready, in a lobby that has a deadline."""
        return self._left_of(self._deadline_ms)

    def ready(self) -> None:
        self._wants_ready, self._wants_resign = True, False
        self._enqueue({"type": "ready"})

    def unready(self) -> None:
        self._wants_ready = False
        self._enqueue({"type": "unready"})

    def start(self) -> None:
        self._enqueue({"type": "start"})

    def remove(self, player: str) -> None:
        self._enqueue({"type": "remove", "player": player})

    def readmit(self, player: str) -> None:
        self._enqueue({"type": "readmit", "player": player})

    def end(self) -> None:
        self._enqueue({"type": "end"})

    def follow(self, players: Iterable[str]) -> None:
        """Asks for these players' boards, in place of any that were followed before."""
        self.following = list(players)
        self.boards = {each: self.boards[each] for each in self.following if each in self.boards}
        self._enqueue({"type": "follow", "players": self.following})

    def resign(self) -> None:
        # Resigning from a seat that is kept changes nothing, so there is no answer to await.
        keeps_seat = self.race.status == "lobby" and self.race.traits.keeps_seat
        self._wants_ready, self._wants_resign = False, not keeps_seat
        self._enqueue({"type": "resign"})

    def send(self, action: AnyAction) -> Sent:
        """Sends an action without waiting for its answer, or for those of earlier ones."""
        # A malformed action would never be answered, so it raises here.
        sent = Sent(self.seq + len(self.pending) + 1, as_action(action))
        self.pending.append(sent)
        self._enqueue_action(sent)
        return sent

    def receive(self, message: Message) -> Message | None:
        """Applies a message and returns it, or returns None if it is one to ignore."""
        match message:
            case Snapshot():
                self._restore(message)
            case RaceChanged():
                self._update_race(message)
            case Diff():
                self._accept(message)
            case Refused() if self._refusals_to_ignore:
                self._refusals_to_ignore -= 1
                return None
            case Refused():
                self._refusals_to_ignore = len(self.pending) - 1
                self._drop_pending(ActionRefused(message.code, message.message))
            case Progress():
                for score in message.players:
                    if standing := self.race.standing_of(score.player):
                        standing.score, standing.moves = score.score, score.moves
            case FollowedBoard() if message.player in self.following:
                self.boards[message.player] = message.board
            case BoardDiff() if board := self.boards.get(message.player):
                self.boards[message.player] = apply_changes(board, message.changes)
            case FollowedBoard() | BoardDiff():
                return None  # It was sent before the server had read a later `follow`.
            case Reaction() | Announcement() | Error() | Requeued():
                pass
            case _:
                assert_never(message)
        return message

    def resume(self, snapshot: Snapshot) -> None:
        """Applies the first message of a new socket, and resends what the old one lost."""
        self.outbox.clear()
        self._refusals_to_ignore = 0
        if not self.seq <= snapshot.seq <= self.seq + len(self.pending):
            self._drop_pending(ActionRefused("out_of_sequence", "the game went on elsewhere"))
        while self.pending and self.pending[0].seq <= snapshot.seq:
            self.pending.popleft().answered = True
        self._restore(snapshot)
        for sent in self.pending:
            self._enqueue_action(sent)
        if self._wants_ready and self.race.status == "lobby":
            self.ready()
        if self._resigning:
            self.resign()
        if self.following:
            self.follow(self.following)

    @property
    def _resigning(self) -> bool:
        return self._wants_resign and self.me is not None and not self.me.over

    def _restore(self, snapshot: Snapshot) -> None:
        self.you, self.seq = snapshot.you, snapshot.seq
        self.board: Board | None = snapshot.board
        self.redeals_left, self.can_undo = snapshot.redeals_left, snapshot.can_undo
        self._update_race(snapshot)

    def _update_race(self, message: Snapshot | RaceChanged) -> None:
        self.race = message.race
        self.commitment = self.commitment or self.race.commitment
        self._elapsed_ms, self._countdown_ms = message.elapsed_ms, message.countdown_ms
        self._deadline_ms, self._synced_at = message.deadline_ms, self._clock()

    def _accept(self, diff: Diff) -> None:
        assert self.board is not None
        self.pending.popleft().answered = True
        self.seq, self.board = diff.seq, apply_changes(self.board, diff.changes)
        self.redeals_left, self.can_undo = diff.redeals_left, diff.can_undo
        if me := self.me:
            me.score, me.moves = max(me.score, diff.score), diff.seq

    def _drop_pending(self, refusal: ActionRefused) -> None:
        while self.pending:
            sent = self.pending.popleft()
            sent.answered, sent.refusal = True, refusal
            refusal = ActionRefused("dropped", "an action before this one was refused")

    def _left_of(self, synced_ms: int | None) -> int | None:
        return None if synced_ms is None else max(0, synced_ms - self._ms_since_sync())

    def _ms_since_sync(self) -> int:
        return int((self._clock() - self._synced_at) * 1000)

    def _enqueue_action(self, sent: Sent) -> None:
        self._enqueue({**msgspec.to_builtins(sent.action), "seq": sent.seq})

    def _enqueue(self, message: dict[str, object]) -> None:
        self.outbox.append(msgspec.json.encode(message).decode())
