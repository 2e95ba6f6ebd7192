"""A player for each kind of server. Each times a move from when it was due to its answer."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass, field
from typing import Final

import msgspec

from bench.load.wire import BINARY, Socket, connect


@dataclass
class Tally:
    """The results of one measurement, which all its players share."""

    waits: list[float] = field(default_factory=list)
    refusals: int = 0
    saturating: bool = False
    """While this is set, each answer is followed at once by the next move."""


class Player:
    """A player of the echo server, for which every frame is an answer."""

    def __init__(self, tally: Tally, line: list[bytes]) -> None:
        self.tally, self.line = tally, line
        self.seq = 0
        self.unanswered = deque[float]()
        self.has_board = asyncio.Event()
        self.socket: Socket

    async def open(self, port: int, path: str, token: str | None = None) -> None:
        self.unanswered.clear()
        self.has_board.clear()
        self.socket = await connect(port, path, self.on_frame, token)

    def move(self, due: float) -> None:
        self.unanswered.append(due)
        self.seq += 1
        self.send(self.line[(self.seq - 1) % len(self.line)])

    def send(self, action: bytes) -> None:
        self.socket.send(action % self.seq)

    def on_frame(self, frame: bytes) -> None:
        self.answered()

    def answered(self) -> None:
        now = time.perf_counter()
        self.tally.waits.append(now - self.unanswered.popleft())
        if self.tally.saturating:
            self.move(now)


class _Snapshot(msgspec.Struct):
    seq: int
    board: msgspec.Raw


class SamedealPlayer(Player):
    """A player of Samedeal, or a spectator if it has no token."""

    def __init__(self, tally: Tally, line: list[bytes], code: str, token: str | None) -> None:
        super().__init__(tally, line)
        self.code, self.token = code, token

    async def enter(self, port: int) -> None:
        await self.open(port, f"/ws/{self.code}", self.token)
        if self.token and not self.seq:
            self.socket.send(b'{"type":"ready"}')

    def on_frame(self, frame: bytes) -> None:
        if frame.startswith(b'{"type":"diff"'):
            self.answered()
        elif frame.startswith(b'{"type":"refused"'):
            self.tally.refusals += 1
            self.unanswered.popleft()
        elif self.token and frame.startswith(b'{"type":"snapshot"'):
            snapshot = msgspec.json.decode(frame, type=_Snapshot)
            if bytes(snapshot.board) != b"null":
                self.seq = snapshot.seq
                self.has_board.set()


class Follower:
    """A spectator who follows boards, and counts the frames that show them."""

    def __init__(self) -> None:
        self.boards = self.diffs = 0

    async def enter(self, port: int, code: str, players: list[str]) -> None:
        self.socket = await connect(port, f"/ws/{code}", self._on_frame)
        self.socket.send(msgspec.json.encode({"type": "follow", "players": players}))

    def _on_frame(self, frame: bytes) -> None:
        self.boards += frame.startswith(b'{"type":"board"')
        self.diffs += frame.startswith(b'{"type":"board_diff"')


class _Countdown(msgspec.Struct):
    countdown_ms: int | None = None


class Entrant(SamedealPlayer):
    """A player of a tournament, who notes when the countdown ends and when the board comes."""

    countdown_ends_at: float
    board_at: float

    def on_frame(self, frame: bytes) -> None:
        if self.has_board.is_set():
            return
        now = time.perf_counter()
        if left := msgspec.json.decode(frame, type=_Countdown).countdown_ms:
            self.countdown_ends_at = now + left / 1000
        super().on_frame(frame)
        self.board_at = now


class ColyseusPlayer(Player):
    """A player of Colyseus, for which the next patch of the state answers a move."""

    _JOIN: Final = 10
    _STATE: Final = 14
    _PATCH: Final = 15
    _MOVE: Final = bytes([13]) + msgspec.msgpack.encode("move")

    def send(self, action: bytes) -> None:
        self.socket.send(self._MOVE + action, BINARY)

    def on_frame(self, frame: bytes) -> None:
        if frame[0] == self._PATCH:
            for _ in range(len(self.unanswered)):
                self.answered()
        elif frame[0] == self._STATE:
            self.has_board.set()
        elif frame[0] == self._JOIN:
            self.is_invited.set()

    async def join(self, port: int, path: str) -> None:
        self.is_invited = asyncio.Event()
        await self.open(port, path)
        await self.is_invited.wait()
        self.socket.send(bytes([self._JOIN]), BINARY)
        await self.has_board.wait()
