"""Runs the solver in a process of its own.

One thread starts the worker and talks to it over blocking pipes, which suits every event loop. It
takes jobs in turn and sees each one through, so a caller that is cancelled leaves no answer behind
for the next to read.
"""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

import msgspec

from samedeal_engine.actions import Action
from samedeal_engine.board import Board
from samedeal_engine.deals import Deal
from samedeal_engine.solver.advice import Analysis, Hint
from samedeal_engine.solver.proof import ProvenDeal
from samedeal_engine.solver.search import Outcome
from samedeal_server.features.deals import solver_worker
from samedeal_server.features.deals.solver_worker import (
    HintOrAnalysisJob,
    Job,
    LikenessJob,
    ProofJob,
    ReadingJob,
    ReadLine,
    VerdictsJob,
    WinJob,
)

Answer = TypeVar("Answer")


class SolverFailed(Exception):
    """The worker ended before it answered, could not start, or has been closed."""


class SolverProcess:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="solver")
        self._worker: subprocess.Popen[bytes] | None = None
        self._closed = False

    @property
    def pid(self) -> int | None:
        """Returns the worker's process id, once a call has started it."""
        worker = self._worker
        return worker.pid if worker else None

    async def prove(self, game: str) -> ProvenDeal:
        """Returns a proven deal, on a fresh seed from the operating system's random source."""
        return await self._ask(ProofJob(game), ProvenDeal)

    async def hint(self, game: str, deal: Deal, actions: list[Action]) -> Hint:
        return await self._ask(HintOrAnalysisJob("hint", game, deal, actions), Hint)

    async def analyse(self, game: str, deal: Deal, actions: list[Action]) -> Analysis:
        return await self._ask(HintOrAnalysisJob("analysis", game, deal, actions), Analysis)

    async def judge(self, game: str, deal: Deal, actions: list[Action], *, is_proven: bool) -> str:
        """Returns a letter for each position of a game: see `solver_verdicts.py`."""
        return await self._ask(VerdictsJob(game, deal, actions, is_proven), str)

    async def likeness(
        self, game: str, deal: Deal, record: bytes, packed_win: bytes
    ) -> dict[str, float]:
        """Returns how closely a game follows each solver's win: see `solver_likeness.py`."""
        return await self._ask(LikenessJob(game, deal, record, packed_win), dict[str, float])

    async def solve(self, game: str, board: Board) -> Outcome:
        return await self._ask(WinJob(game, board), Outcome)

    async def read_solution(self, game: str, board: Board, text: str) -> ReadLine:
        return await self._ask(ReadingJob(game, board, text), ReadLine)

    async def close(self) -> None:
        """Ends the worker at once. Calls in progress, and later ones, raise `SolverFailed`."""
        if self._closed:
            return
        self._closed = True
        if worker := self._worker:
            worker.kill()
        gone = self._thread.submit(self._discard_worker)
        self._thread.shutdown(wait=False)
        await asyncio.wrap_future(gone)

    async def _ask(self, job: Job, answer: type[Answer]) -> Answer:
        self._check_open()
        exchange = self._thread.submit(self._exchange, msgspec.json.encode(job) + b"\n")
        return msgspec.json.decode(await asyncio.wrap_future(exchange), type=answer)

    def _exchange(self, request: bytes) -> bytes:
        self._check_open()
        try:
            if self._worker is None or self._worker.poll() is not None:
                self._discard_worker()
                self._worker = _start_worker()
                self._check_open()  # `close` cannot have killed a worker that was still starting.
            assert self._worker.stdin is not None
            assert self._worker.stdout is not None
            self._worker.stdin.write(request)
            self._worker.stdin.flush()
            reply = self._worker.stdout.readline()
        except OSError as error:
            self._discard_worker()
            raise SolverFailed(f"the solver's process cannot be reached: {error}") from error
        if not reply.endswith(b"\n"):
            self._discard_worker()
            raise SolverFailed("the solver's process ended before it answered")
        return reply

    def _check_open(self) -> None:
        if self._closed:
            raise SolverFailed("the solver has been closed")

    def _discard_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            with suppress(OSError), worker:  # Leaving the block closes the pipes and waits.
                worker.kill()


def _start_worker() -> subprocess.Popen[bytes]:
    """Starts the worker in a process group of its own, so that Ctrl-C reaches only the server."""
    command = [sys.executable, "-P", "-m", solver_worker.__name__]
    pipe = subprocess.PIPE
    if sys.platform == "win32":
        group = subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, creationflags=group)
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, process_group=0)
