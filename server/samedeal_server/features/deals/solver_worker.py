"""The solver's process. It reads a job from a line of input and writes a line in answer.

The main thread only reads, so it sees at once when the input ends. That happens however the
server ends, and the worker then goes too, even in the middle of a job.
"""

import os
import secrets
import sys
import traceback
from threading import Thread
from typing import Final, Literal

import msgspec
import psutil

from samedeal_engine.actions import Action
from samedeal_engine.deals import Deal
from samedeal_engine.rules import GAMES
from samedeal_engine.solver.advice import Analysis, Hint, analyse, hint
from samedeal_engine.solver.proof import ProvenDeal, prove

_NICENESS: Final = 10
"""Gives about a tenth of a contested core: players come first, yet a busy server still gets deals.
"""


class ProofJob(msgspec.Struct, frozen=True, tag=True):
    game: str


class HintOrAnalysisJob(msgspec.Struct, frozen=True, tag=True):
    wanted: Literal["hint", "analysis"]
    game: str
    deal: Deal
    actions: list[Action]


def main() -> None:
    _lower_priority()
    jobs = msgspec.json.Decoder(ProofJob | HintOrAnalysisJob)
    for line in sys.stdin.buffer:
        if line.endswith(b"\n"):  # A line is cut short if the server ended while writing it.
            Thread(target=_answer, args=(jobs.decode(line),), daemon=True).start()
    os._exit(0)


def _lower_priority() -> None:
    process = psutil.Process()
    if sys.platform == "win32":
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(max(process.nice(), _NICENESS))


def _answer(job: ProofJob | HintOrAnalysisJob) -> None:
    try:
        sys.stdout.buffer.write(msgspec.json.encode(_work(job)) + b"\n")
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)


def _work(job: ProofJob | HintOrAnalysisJob) -> ProvenDeal | Hint | Analysis:
    rules = GAMES[job.game]
    if isinstance(job, ProofJob):
        while not (proven := prove(rules, secrets.token_hex(16))):
            pass
        return proven
    if job.wanted == "hint":
        return hint(rules, job.deal, job.actions)
    return analyse(rules, job.deal, job.actions)


if __name__ == "__main__":
    main()
