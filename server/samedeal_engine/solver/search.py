"""Best-first search, with one heap of positions for each depth.

A *dive* takes the cheapest waiting position at each depth in turn, from the start downwards. So the
first dive is greedy play, and later ones also reconsider the opening, where a single heap
would spend its whole budget below one early mistake. Nothing is dropped from a heap unexamined: a
search that runs out of positions has proved that there is no win.
"""

from collections.abc import Iterable
from heapq import heappop, heappush
from typing import Final, Generic, Literal, Protocol, TypeVar

from msgspec import Struct

from samedeal_engine.actions import Draw, Move
from samedeal_engine.board import Board, is_won
from samedeal_engine.solver.line_builder import LineBuilder

Position = TypeVar("Position")
Step = TypeVar("Step")
Verdict = Literal["winnable", "lost", "unknown"]

_STEPS_BACK: Final = 10
"""Every second dive starts only this many steps before the cheapest waiting position."""


class Space(Protocol[Position, Step]):
    """A family of games as the search sees it. In a position, auto-play has nothing to take."""

    def position(self, board: Board) -> Position: ...

    def key(self, position: Position) -> bytes:
        """Returns a key that two positions share only if both are winnable or both are lost."""

    def cost(self, position: Position) -> float:
        """Estimates how far away a win is. The cost is 0 only for a win."""

    def steps(self, position: Position) -> Iterable[tuple[Step, Position]]:
        """Returns the steps to try. If the position can be won, one of them starts a win."""

    def play(self, step: Step, line: LineBuilder) -> None:
        """Adds the step to the line, as a player's actions."""


class Outcome(Struct, frozen=True):
    verdict: Verdict
    line: list[Move | Draw]
    """Holds the win, with auto-play on in every action. It is empty for the other verdicts."""
    states: int
    """Says how much of the budget was used."""
    dives: int


class _Node(Struct, Generic[Position, Step], gc=False):
    position: Position
    came_by: "tuple[_Node[Position, Step], Step] | None" = None


def _cheapest_depth(heaps: list[list[tuple[float, int, _Node[Position, Step]]]]) -> int:
    return min((heap[0][0], depth) for depth, heap in enumerate(heaps) if heap)[1]


class Search(Generic[Position, Step]):
    """Solves boards of one deal, and remembers the positions that it has proved lost."""

    def __init__(self, space: Space[Position, Step]) -> None:
        self._space = space
        self._lost: set[bytes] = set()

    def solve(self, line: LineBuilder, budget: int) -> Outcome:
        """Plays `line` on to a win, and gives up once `budget` states have been generated."""
        line.auto_play()
        if is_won(line.rules, line.board):
            return Outcome("winnable", line.actions, 0, 0)
        space, lost = self._space, self._lost
        start = space.position(line.board)
        if space.key(start) in lost:
            return Outcome("lost", [], 0, 0)

        seen = {space.key(start)}
        heaps: list[list[tuple[float, int, _Node[Position, Step]]]] = [[(0, 0, _Node(start))]]
        states = dives = 0
        while any(heaps):
            dives += 1
            first = 0 if dives % 2 else _cheapest_depth(heaps) - _STEPS_BACK
            for depth, heap in enumerate(heaps):
                if depth < first or not heap:
                    continue
                if states >= budget:
                    return Outcome("unknown", [], states, dives)
                if depth + 1 == len(heaps):
                    heaps.append([])
                node = heappop(heap)[2]
                for step, position in space.steps(node.position):
                    states += 1
                    key = space.key(position)
                    if key in seen or key in lost:
                        continue
                    seen.add(key)
                    cost, child = space.cost(position), _Node(position, (node, step))
                    if not cost:
                        self._add_steps(child, line)
                        return Outcome("winnable", line.actions, states, dives)
                    heappush(heaps[depth + 1], (cost, states, child))
        lost |= seen
        return Outcome("lost", [], states, dives)

    def _add_steps(self, node: _Node[Position, Step], line: LineBuilder) -> None:
        steps = []
        while node.came_by:
            node, step = node.came_by
            steps.append(step)
        for step in reversed(steps):
            self._space.play(step, line)
