"""Handles the lines that a player types in one race, on a full screen or in line mode."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Final, Literal, assert_never

from samedeal_client.actions import Action, Draw, Restart, Undo
from samedeal_client.connection import Connection
from samedeal_client.errors import ClientError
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
from samedeal_client.models import Change, Game, Player
from samedeal_client.terminal.names import find_player
from samedeal_client.terminal.notation import (
    clean_command,
    format_action,
    format_standard,
    parse_action,
    parse_standard,
    standard_moves,
)
from samedeal_client.terminal.remarks import REACTIONS, Remarks
from samedeal_client.terminal.session import TerminalSession
from samedeal_client.terminal.text import Span, sentence
from samedeal_client.terminal.watching import Watching

Page = Literal["help", "rules", "board", "standings", "watch"]

_ALIASES: Final = {
    "?": "help",
    "h": "help",
    "q": "quit",
    "exit": "quit",
    "b": "board",
    "p": "standings",
    "players": "standings",
    "again": "rematch",
    "why": "analysis",
    "next": "rematch",
    "gl": "good luck",
    "wp": "well played",
    "gg": "good game",
}
_SETTLE_TIMEOUT: Final = 2


class Controller:
    def __init__(
        self, session: TerminalSession, game: Game, seat: Connection, auto: bool, intro: str = ""
    ) -> None:
        self.session, self.game, self.seat, self.auto, self.intro = session, game, seat, auto, intro
        self.page: Page | None = None
        """A page that the player asked for replaces the one that the race's status would show."""
        self.notice: Span | None = None
        self.changes: list[Change] = []
        self.next_code: str | None = None
        self.wants_match = False
        self.wants_ready = False
        """The player has asked for the next race, so its lobby need not ask again."""
        self.remarks = Remarks()
        self.watching = Watching(seat)
        self.rating = ""
        """This sentence says how the race changed the player's rating, once that is known."""
        self.left = asyncio.Event()
        self._turn, self._refusals = asyncio.Lock(), 0
        self._has_resigned = self.finished
        self._status, self._was_removed = seat.race.status, self.is_removed
        self._ending = seat.race.limit_ms, self.finished
        seat.listeners.append(self._on_message)

    @property
    def finished(self) -> bool:
        """Returns whether this player's game is over, or for a spectator the whole race."""
        return self.seat.me.over if self.seat.me else self.seat.race.status == "finished"

    @property
    def hosts(self) -> bool:
        return self.seat.you is not None and self.seat.you == self.seat.race.host

    @property
    def is_removed(self) -> bool:
        return any(each.id == self.seat.you for each in self.seat.race.removed)

    @property
    def plays_auto(self) -> bool:
        return self.auto and self.seat.race.house_rules.auto

    @property
    def ran_out_of_moves(self) -> bool:
        """Returns whether the house rules ended this game, which the server calls resigning."""
        allowed = self.seat.race.house_rules
        return self.finished and not (allowed.undo or allowed.restart or self._has_resigned)

    @property
    def match_goes_on(self) -> bool:
        """Returns whether a rematch is to follow. A tournament makes its own next race."""
        race = self.seat.race
        return race.match is not None and not race.match.winner and not race.tournament

    async def handle(self, typed: str) -> None:
        """Handles a typed line. Actions are sent in the order of their lines."""
        page_was_open, self.page, self.notice = self.page is not None, None, None
        word = clean_command(typed)
        try:
            if self.session.standard and _ALIASES.get(word, word) != "quit":
                await self._play_in_turn(moves := standard_moves(typed))
                if moves:
                    return
            if word or not page_was_open:
                await self._run(_ALIASES.get(word, word), typed)
        except ClientError as error:
            self.wants_ready = False
            self._warn(str(error))

    async def settle(self) -> None:
        """Waits briefly for the server to confirm the last moves."""
        await self._wait_briefly(lambda: self.seat.settled)

    async def _wait_briefly(self, condition: Callable[[], object]) -> None:
        with suppress(ClientError, TimeoutError):
            async with asyncio.timeout(_SETTLE_TIMEOUT):
                await self.seat.until(condition)

    async def _play_in_turn(self, moves: list[str]) -> None:
        """Waits for the earlier lines, and reads each move against the board that they leave."""
        seat, refusals = self.seat, self._refusals
        async with self._turn:
            for move in moves:
                await seat.until(lambda: not seat.pending)
                if self._refusals != refusals:
                    return
                try:
                    self._act(parse_standard(move, self.plays_auto, self.game.id, seat.board))
                except ClientError:
                    self._refusals += 1
                    raise

    async def _run(self, word: str, typed: str) -> None:
        seat, who = self.seat, " ".join(typed.split()[1:])
        match word:
            case "" if seat.race.status == "finished" and self.match_goes_on and seat.me:
                await self._rematch()
            case "":
                self._enter()
            case "ready":
                seat.ready()
            case "unready":
                seat.unready()
            case "start":
                self._start()
            case "end":
                seat.end()
            case "resign":
                self._has_resigned |= seat.playing
                seat.resign()
            case "quit":
                self.left.set()
            case _ if word in REACTIONS:
                await self.session.client.react(seat.race.code, word.replace(" ", "_"))
            case _ if word.partition(" ")[0] == "announce":
                await self.session.client.announce(seat.race.code, who)
            case "mute" | "unmute":
                self.session.muted, self.remarks = word == "mute", Remarks()
                self._inform(
                    f"Reactions and announcements are {'off' if word == 'mute' else 'on'}."
                )
            case "auto" | "auto on" | "auto off" if not seat.race.house_rules.auto:
                self._warn("the house rules allow no auto-play")
            case "auto" | "auto on" | "auto off":
                self.auto = word == "auto on" or (word == "auto" and not self.auto)
                self._inform(f"Auto-play is {'on' if self.auto else 'off'}.")
            case "hint":
                await self._hint()
            case "analysis":
                self._inform("Thinking…")
                self._inform(sentence((await self.session.client.analysis(seat.race.code)).message))
            case "new" if seat.race.traits.next_race == "queue" and seat.me:
                self._check_finished()
                self.wants_match = True
                self.left.set()
            case "new" | "rematch":
                await self._rematch()
            case _ if word.partition(" ")[0] == "remove":
                seated = [Player(each.player, each.name) for each in seat.race.standings]
                others = [each for each in (*seated, *seat.race.missing) if each.id != seat.you]
                seat.remove(_one_of(others, who, "remove", "another player who has a seat"))
            case _ if word.partition(" ")[0] == "readmit":
                seat.readmit(_one_of(seat.race.removed, who, "readmit", "a removed player"))
            case _ if word.partition(" ")[0] == "watch":
                self.watching.choose(who)
                await self._wait_briefly(lambda: self.watching.player)
                self.page = "watch" if self.watching.player else None
            case "help" | "rules" | "board" | "standings":
                self.page = word
            case _ if self.session.standard:
                self._act(parse_standard(word, self.plays_auto, self.game.id, seat.board))
            case _ if action := parse_action(word, self.plays_auto):
                self._act(action)
            case _:
                self._warn(f"{typed.strip()[:20]!r} is not a move or a command. Type ? for help")

    def _enter(self) -> None:
        if self.seat.race.status == "lobby" and not self.seat.watch:
            self.seat.ready()
        elif self.seat.playing and self.game.draw:
            self._act(Draw(self.plays_auto))

    def _start(self) -> None:
        # A player who starts the race means to play, and would lose the seat if not ready.
        if self.seat.me and (self.hosts or self.seat.race.host_away):
            self.seat.ready()
        self.seat.start()

    def _check_finished(self) -> None:
        if not self.finished:
            raise ClientError("finish this game first, or resign")

    def _act(self, action: Action) -> None:
        allowed = self.seat.race.house_rules
        if isinstance(action, Undo) and not allowed.undo:
            self._warn("the house rules allow no undo")
        elif isinstance(action, Restart) and not allowed.restart:
            self._warn("the house rules allow no restart")
        elif self.seat.playing:
            self.seat.send(action)
        elif not self.seat.me:
            self._warn("you are only watching")
        else:
            self._warn("your game is over" if self.finished else "the race has not started")

    async def _hint(self) -> None:
        self._inform("Thinking…")
        await self.settle()
        hint = await self.session.client.hint(self.seat.race.code)
        if hint.seq != self.seat.seq:
            self._inform("The board has changed since you asked for a hint.")
        elif (action := hint.action) and (board := self.seat.board):
            move = (
                format_standard(action, board) if self.session.standard else format_action(action)
            )
            reason = f"\nThis {hint.reason}." if hint.reason else ""
            self._inform(f"Hint: {move}{reason}")
        elif hint.verdict == "lost":
            self._inform("No win is left from here. Undo some moves, or restart.")
        else:
            self._inform("The solver could not tell whether a win is left.")

    async def _rematch(self) -> None:
        race = self.seat.race
        if race.tournament:
            raise ClientError("the tournament opens your next race by itself")
        self.wants_ready = self.finished
        if race.traits.next_race == "ghost" and self.seat.me:
            self._check_finished()
            self.next_code = (await self.session.client.race_ghost(race.game)).code
        elif race.rematch and not self.seat.me:
            self.next_code = race.rematch
        else:
            self.next_code = (await self.session.client.rematch(race.code)).code
        self.left.set()

    def _on_message(self, message: Message | None) -> None:
        match message:
            case Refused() | Error():
                self._refusals += isinstance(message, Refused)
                self._warn(message.message)
            case Diff():
                self.changes = message.changes
            case Snapshot():
                self.changes = []
            case FollowedBoard():
                self.watching.changes = []
            case BoardDiff():
                self.watching.changes = message.changes
            case Reaction() | Announcement():
                if not self.session.muted:
                    self.remarks.add(message)
            case Progress() | RaceChanged() | Requeued() | None:
                pass
            case _:
                assert_never(message)
        if self.seat.race.status == "lobby" and self._was_removed != self.is_removed:
            self._was_removed = self.is_removed
            if self.is_removed:
                self._warn("the host has removed you. You may stay and watch")
            else:
                self._inform("The host has let you back. Press Enter when you are ready.")
        if self._status != self.seat.race.status:
            # An open page must not hide the start of the race.
            if self.seat.race.status != "finished":
                self.page = self.notice = None
            self._status = self.seat.race.status
        # An old notice must not hide that time is short, or what can be done after the game.
        if self._ending != (ending := (self.seat.race.limit_ms, self.finished)):
            self._ending, self.notice = ending, None

    def _inform(self, text: str) -> None:
        self.notice = "notice", text

    def _warn(self, text: str) -> None:
        self.notice = "warning", sentence(text)


def _one_of(players: list[Player], who: str, command: str, wanted: str) -> str:
    if found := find_player(who, {each.id: each.name for each in players}):
        return found
    raise ClientError(f"type {command} and the name of {wanted}")
