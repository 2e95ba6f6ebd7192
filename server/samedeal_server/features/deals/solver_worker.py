"""The solver's process. It reads a job from a line of input and writes a line in answer.

The main thread only reads, so it sees at once when the input ends. That happens however the
server ends, and the worker then goes too, even in the middle of a job.
"""

import os
import secrets
import sys
import traceback
from threading import Thread
from typing import Literal, TypeAlias

import msgspec

from samedeal_engine.actions import Action, Draw, Move
from samedeal_engine.board import Board
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.notation import IllegalSolution, NotationError, read_solution
from samedeal_engine.rules import GAMES
from samedeal_engine.solver.advice import BUDGET, analyse, hint
from samedeal_engine.solver.proof import prove
from samedeal_engine.solver.solver import Solver
from samedeal_server.common.priority import lower_priority
from samedeal_server.features.deals.solver_likeness import likeness
from samedeal_server.features.deals.solver_verdicts import judge
from samedeal_server.race.record import actions_of, unpack_line


class ProofJob(msgspec.Struct, frozen=True, tag=True):
    game: str


class HintOrAnalysisJob(msgspec.Struct, frozen=True, tag=True):
    wanted: Literal["hint", "analysis"]
    game: str
    deal: Deal
    actions: list[Action]


class VerdictsJob(msgspec.Struct, frozen=True, tag=True):
    game: str
    deal: Deal
    actions: list[Action]
    is_proven: bool


class LikenessJob(msgspec.Struct, frozen=True, tag=True):
    game: str
    deal: Deal
    record: bytes
    packed_win: bytes


class WinJob(msgspec.Struct, frozen=True, tag=True):
    game: str
    board: Board


class ReadingJob(msgspec.Struct, frozen=True, tag=True):
    """Reading a solution may take a search for what it leaves out, so that too is done here."""

    game: str
    board: Board
    text: str


class ReadLine(msgspec.Struct, frozen=True):
    line: list[Move | Draw]
    fault: str | None = None
    illegal_number: int | None = None
    """Numbers the move at fault, unless the fault is that the text cannot be read."""


Job: TypeAlias = ProofJob | HintOrAnalysisJob | VerdictsJob | LikenessJob | WinJob | ReadingJob


def main() -> None:
    lower_priority()
    jobs = msgspec.json.Decoder(Job)
    for line in sys.stdin.buffer:
        if line.endswith(b"\n"):  # A line is cut short if the server ended while writing it.
            Thread(target=_answer, args=(jobs.decode(line),), daemon=True).start()
    os._exit(0)


def _answer(job: Job) -> None:
    try:
        sys.stdout.buffer.write(msgspec.json.encode(_work(job)) + b"\n")
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)


def _work(job: Job) -> object:
    rules = GAMES[job.game]
    if isinstance(job, ProofJob):
        while not (proven := prove(rules, secrets.token_hex(16))):
            pass
        return proven
    if isinstance(job, VerdictsJob):
        return judge(rules, lay_out(rules, job.deal), job.actions, is_proven=job.is_proven)
    if isinstance(job, LikenessJob):
        return likeness(rules, job.deal, actions_of(job.record), unpack_line(job.packed_win))
    if isinstance(job, WinJob):
        return Solver(rules).solve(job.board, BUDGET)
    if isinstance(job, ReadingJob):
        return _read(job)
    if job.wanted == "hint":
        return hint(rules, job.deal, job.actions)
    return analyse(rules, job.deal, job.actions)


def _read(job: ReadingJob) -> ReadLine:
    try:
        return ReadLine(read_solution(GAMES[job.game], job.board, job.text))
    except IllegalSolution as error:
        return ReadLine(error.line, str(error), error.number)
    except NotationError as error:
        return ReadLine([], str(error))


if __name__ == "__main__":
    main()
