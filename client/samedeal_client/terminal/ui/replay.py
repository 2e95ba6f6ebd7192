"""Shows a finished race step by step, or plays it back at its recorded pace."""

import time
from bisect import bisect_right
from collections.abc import Awaitable, Callable
from itertools import accumulate
from typing import Final

from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from samedeal_client.errors import ClientError
from samedeal_client.models import Game, Race, apply_changes
from samedeal_client.records import Replay
from samedeal_client.terminal.notation import format_action
from samedeal_client.terminal.text import Line, beside, exact_time, heading, sentence, table
from samedeal_client.terminal.ui.fullscreen import EXIT_KEYS, window
from samedeal_client.terminal.views import board
from samedeal_client.terminal.views.standings import names_in

_KEYS: Final = "←→ step · space play · + - speed · Home End · Tab next player · q leave"
_SPEEDS: Final = (0.5, 1, 2, 4, 8, 16, 32)


class Playback:
    """Tracks a position in one player's game, which advances with the clock while it plays."""

    def __init__(self, replay: Replay, clock: Callable[[], float] = time.monotonic) -> None:
        self.replay = replay
        self.playing, self.speed = False, 1.0
        self.position = 0
        """The position counts the steps that have been made."""
        self.at_ms = 0.0
        diffs = (step.changes for step in replay.steps)
        self.boards = list(accumulate(diffs, apply_changes, initial=replay.board))
        self._clock, self._ticked_at = clock, clock()

    def go_to(self, position: int) -> None:
        self.playing = False
        self.position = max(0, min(position, len(self.replay.steps)))
        self.at_ms = self.replay.steps[self.position - 1].at_ms if self.position else 0

    def toggle(self) -> None:
        self.tick()
        if self.position == len(self.replay.steps):
            self.go_to(0)
        self.playing = not self.playing

    def change_speed(self, by: int) -> None:
        self.tick()
        self.speed = _SPEEDS[max(0, min(_SPEEDS.index(self.speed) + by, len(_SPEEDS) - 1))]

    def tick(self) -> None:
        before, self._ticked_at = self._ticked_at, self._clock()
        if self.playing:
            steps = self.replay.steps
            self.at_ms += (self._ticked_at - before) * 1000 * self.speed
            self.position = bisect_right(steps, self.at_ms, key=lambda step: step.at_ms)
            if self.position == len(steps):
                self.go_to(self.position)


def move_list(replay: Replay) -> list[str]:
    rows = [
        [number, exact_time(step.at_ms), format_action(step.action), step.score]
        for number, step in enumerate(replay.steps, 1)
    ]
    return table([">#", ">Time", "Move", ">Cards"], rows)


class ReplayWindow:
    def __init__(
        self, game: Game, race: Race, first: Replay, fetch: Callable[[str], Awaitable[Replay]]
    ) -> None:
        self._game, self._race, self._fetch = game, race, fetch
        self._foot = _KEYS
        self._load(first)

    async def run(self) -> None:
        keys = KeyBindings()

        def bind(*names: str, to: Callable[[], object]) -> None:
            def handler(_: KeyPressEvent) -> None:
                to()

            for name in names:
                keys.add(name)(handler)

        bind("right", "down", "enter", "l", to=lambda: self._step(1))
        bind("left", "up", "h", to=lambda: self._step(-1))
        bind("pagedown", to=lambda: self._step(10))
        bind("pageup", to=lambda: self._step(-10))
        bind("home", to=lambda: self._playback.go_to(0))
        bind("end", to=lambda: self._step(len(self._playback.boards)))
        bind(" ", to=lambda: self._playback.toggle())
        bind("+", "=", to=lambda: self._playback.change_speed(1))
        bind("-", to=lambda: self._playback.change_speed(-1))
        bind("tab", to=lambda: app.create_background_task(self._next_player()))
        bind("q", "Q", *EXIT_KEYS, to=lambda: app.exit())
        app = window(self.draw, keys)
        await app.run_async()

    def draw(self, rows: int, columns: int) -> list[Line]:
        playback = self._playback
        playback.tick()
        position, steps = playback.position, playback.replay.steps
        state = f"{'playing' if playback.playing else 'paused'} {playback.speed:g}x"
        facts = f"  {state}  move {position}/{len(steps)}  {exact_time(int(playback.at_ms))}"
        title = f"{self._game.name} · {self._race.code} · {self._name}"
        changes = steps[position - 1].changes if position else []
        cards = board.draw_board(self._game, playback.boards[position], rows - 3, changes=changes)
        first = max(1, min(position - (rows - 4) // 2, len(steps) - rows + 5))
        moves: list[Line] = [
            [("heading" if number == position else "", self._moves[number])]
            for number in range(first, min(first + rows - 4, len(steps) + 1))
        ]
        lines = beside(cards, moves, gap=2)
        lines += [[]] * (rows - 2 - len(lines))
        return [
            heading(title, facts, columns),
            *([("", " "), *line] for line in [*lines, [("", self._foot)]]),
        ]

    def _load(self, replay: Replay) -> None:
        self._playback = Playback(replay)
        self._name = names_in(self._race)[replay.player]
        self._moves = table(
            [">", ">", ""],
            [
                [number, exact_time(step.at_ms)[:-1], format_action(step.action)]
                for number, step in enumerate(replay.steps, 1)
            ],
        )

    def _step(self, by: int) -> None:
        self._playback.go_to(self._playback.position + by)

    async def _next_player(self) -> None:
        players = [each.player for each in self._race.standings]
        following = players[(players.index(self._playback.replay.player) + 1) % len(players)]
        try:
            self._load(await self._fetch(following))
            self._foot = _KEYS
        except ClientError as error:
            self._foot = sentence(str(error))
