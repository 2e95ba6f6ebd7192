"""Sends players' boards to the clients that follow them.

Each followed board has one feed, which encodes each frame once for all its followers. With many
followers, a frame spans several actions, and is written to a few sockets in each turn of the event
loop. So however many watch, a player's move waits behind little.
"""

import asyncio
from collections import deque
from dataclasses import dataclass, field
from typing import Final

import msgspec

from samedeal_engine.board import Board
from samedeal_engine.view import diff, view
from samedeal_server.race.messages import BoardDiff, Error, FollowedBoard
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Seat
from samedeal_server.race.watching import boards_open_to, why_hidden
from samedeal_server.rooms.clients import Client
from samedeal_server.rooms.journal import Journal

_encode: Final = msgspec.json.Encoder().encode

_WRITES_PER_TURN: Final = 50
_DELAY_PER_FOLLOW: Final = 0.0001
"""A room thus writes at most 10,000 diffs a second."""


@dataclass(slots=True, eq=False)
class _Follower:
    """One `follow` message. Diffs that are still queued for it are dropped when it is replaced."""

    client: Client
    player_ids: list[str]
    is_current: bool = True


@dataclass(slots=True)
class _Feed:
    """A board as its followers were last told of it."""

    seq: int
    board: Board
    whole: bytes | None = None
    """Caches the frame that a new follower gets."""
    followers: dict[_Follower, None] = field(default_factory=dict)


class Followers:
    def __init__(self, race: Race, journal: Journal) -> None:
        self._race, self._journal = race, journal
        self._followers: dict[Client, _Follower] = {}
        self._feeds: dict[str, _Feed] = {}
        self._checked_state = self._state()
        self._moved: dict[Seat, None] = {}
        self._follows = 0
        self._unsent = deque[tuple[_Follower, bytes]]()

    def follow(self, client: Client, player_ids: list[str]) -> None:
        self.remove(client)
        allowed = self._allowed(client, list(dict.fromkeys(player_ids)))
        if allowed:
            self._followers[client] = follower = _Follower(client, allowed)
            self._follows += len(allowed)
            self._send_boards(follower)

    def remove(self, client: Client) -> None:
        if follower := self._followers.pop(client, None):
            follower.is_current = False
            self._follows -= len(follower.player_ids)
            for player_id in follower.player_ids:
                if feed := self._feeds.get(player_id):
                    feed.followers.pop(follower, None)
                    if not feed.followers:
                        del self._feeds[player_id]

    def check_again(self) -> None:
        """Ends the follows that the race no longer allows, and sends the boards at its start."""
        if (state := self._state()) == self._checked_state:
            return
        self._checked_state = state
        self._flush()
        for client, follower in list(self._followers.items()):
            if (allowed := self._allowed(client, follower.player_ids)) != follower.player_ids:
                self.follow(client, allowed)
            else:
                self._send_boards(follower)

    def note_action(self, seat: Seat) -> None:
        if seat.player.id not in self._feeds:
            return
        was_waiting, self._moved[seat] = bool(self._moved), None
        if self._follows <= _WRITES_PER_TURN:
            self._flush()
        elif not was_waiting:
            asyncio.get_running_loop().call_later(_DELAY_PER_FOLLOW * self._follows, self._flush)

    def _state(self) -> object:
        """Returns all that a permission depends on and that can change."""
        return self._race.status, [(id_, seat.has_ended) for id_, seat in self._race.seats.items()]

    def _allowed(self, client: Client, player_ids: list[str]) -> list[str]:
        """Returns the players whom the client may follow, and tells it why if there are others."""
        viewer_id = client.player.id if client.player else None
        is_open = boards_open_to(self._race, viewer_id).__contains__
        if hidden := [id_ for id_ in player_ids if not is_open(id_)]:
            error = Error("boards_hidden", why_hidden(self._race, viewer_id, hidden[0]))
            self._journal.metrics.note_refusal(error.code)
            self._journal.after_commit(client.socket.send, _encode(error))
        return list(filter(is_open, player_ids))

    def _send_boards(self, follower: _Follower) -> None:
        """Sends the boards that the follower lacks. Before the start they would leak the deal."""
        race = self._race
        for player_id in follower.player_ids if race.status in ("running", "finished") else ():
            if player_id not in self._feeds:
                seat = race.seats[player_id]
                self._feeds[player_id] = _Feed(seat.moves, race.game_of(seat).board)
            feed = self._feeds[player_id]
            if follower not in feed.followers:
                feed.followers[follower] = None
                if feed.whole is None:
                    feed.whole = _encode(FollowedBoard(player_id, feed.seq, view(feed.board)))
                self._journal.after_commit(follower.client.socket.send, feed.whole)

    def _flush(self) -> None:
        moved, self._moved = self._moved, {}
        for seat in moved:
            feed, board = self._feeds.get(seat.player.id), self._race.game_of(seat).board
            if feed and feed.seq != seat.moves:
                frame = _encode(BoardDiff(seat.player.id, seat.moves, diff(feed.board, board)))
                feed.seq, feed.board, feed.whole = seat.moves, board, None
                self._journal.after_commit(self._queue, [(each, frame) for each in feed.followers])

    def _queue(self, frames: list[tuple[_Follower, bytes]]) -> None:
        is_writing = bool(self._unsent)
        self._unsent += frames
        if not is_writing:
            self._write_some()

    def _write_some(self) -> None:
        for _ in range(min(_WRITES_PER_TURN, len(self._unsent))):
            follower, frame = self._unsent.popleft()
            if follower.is_current:
                follower.client.socket.send(frame)
        if self._unsent:
            asyncio.get_running_loop().call_soon(self._write_some)
