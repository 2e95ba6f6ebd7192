import asyncio
import os
import signal
import subprocess
import sys

import psutil
import pytest
from msgspec.structs import replace

from samedeal_engine.board import is_won
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import play
from samedeal_engine.rules import GAMES
from samedeal_server.features.deals.solver_process import SolverFailed, SolverProcess

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

PARENT = """
import asyncio, signal, sys
from samedeal_server.features.deals.solver_process import SolverProcess

# A shell starts a background job with SIGINT ignored, and the job's children inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

async def main():
    solver = SolverProcess()
    try:
        await solver.prove("freecell")
        print(solver.pid, flush=True)
        while sys.argv[2] == "busy":
            await solver.prove("double-forecell")
        await asyncio.Event().wait()
    finally:
        await solver.close()

try:
    __import__(sys.argv[1]).run(main())
except KeyboardInterrupt:
    pass
"""


@pytest.fixture
async def solver():
    solver = SolverProcess()
    yield solver
    await solver.close()


@pytest.fixture
def start_parent():
    """Starts a program that has a solver, and gives it with its worker."""
    parents = []

    def start(loop, mood):
        command = [sys.executable, "-c", PARENT, loop, mood]
        pipe = subprocess.PIPE
        parents.append(subprocess.Popen(command, stdout=pipe, stderr=pipe, process_group=0))
        return parents[-1], psutil.Process(int(parents[-1].stdout.readline()))

    yield start
    for parent in parents:
        with parent:
            parent.kill()


async def in_the_middle_of_a_job(solver):
    """A call that the worker has taken up, but cannot answer until it is resumed."""
    await solver.prove("freecell")
    worker = psutil.Process(solver.pid)
    idle = sum(worker.cpu_times()[:2])
    call = asyncio.create_task(solver.hint("freecell", Deal(number=11982), []))
    await until(lambda: sum(worker.cpu_times()[:2]) > idle + 0.03)
    worker.suspend()
    return worker, call


async def until(condition):
    while not condition():
        await asyncio.sleep(0.005)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    except psutil.NoSuchProcess:
        return True


async def test_the_worker_starts_with_the_first_call_and_at_low_priority(solver):
    assert solver.pid is None
    await solver.prove("freecell")
    if sys.platform == "win32":
        assert psutil.Process(solver.pid).nice() == psutil.BELOW_NORMAL_PRIORITY_CLASS
    else:
        assert psutil.Process(solver.pid).nice() >= 10


def test_the_worker_imports_the_engine_and_none_of_the_servers_libraries():
    script = "import sys, samedeal_server.features.deals.solver_worker; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    folders = {name.split(".")[1] for name in modules if name.startswith("samedeal_server.")}
    assert folders == {"common", "features", "race"}
    assert "samedeal_server.features.deals.service" not in modules
    assert not {"asyncio", "aiohttp", "sqlalchemy"} & set(modules)


async def test_calls_made_together_each_get_a_fresh_deal_of_their_own_game(solver):
    games = ["athena", "freecell", "bakers-game", "freecell"]
    deals = await asyncio.gather(*map(solver.prove, games))
    assert len({deal.seed for deal in deals}) == len(games)
    for rules, deal in zip(map(GAMES.get, games), deals, strict=True):
        board = lay_out(rules, Deal(seed=deal.seed))
        for action in deal.line:
            board = play(rules, board, action)
        assert is_won(rules, board)


async def test_following_the_workers_hints_wins(solver):
    deal = Deal(number=617)
    line = (await solver.hint("freecell", deal, [])).line
    actions = [replace(action, auto=True) for action in line.values()]
    assert (await solver.analyse("freecell", deal, actions)).message == "You won this game."


async def test_a_call_fails_if_the_worker_dies_and_the_next_gets_a_new_worker(solver):
    worker, call = await in_the_middle_of_a_job(solver)
    worker.kill()
    with pytest.raises(SolverFailed, match="ended before it answered"):
        await call
    assert (await solver.prove("freecell")).game == "freecell"
    assert solver.pid != worker.pid


async def test_a_worker_that_died_while_idle_costs_no_call(solver):
    await solver.prove("freecell")
    worker = psutil.Process(solver.pid)
    worker.kill()
    await until(lambda: has_ended(worker))
    assert (await solver.prove("freecell")).game == "freecell"


async def test_a_cancelled_call_leaves_no_answer_for_the_next(solver):
    worker, call = await in_the_middle_of_a_job(solver)
    call.cancel()
    later = asyncio.create_task(solver.hint("bakers-game", Deal(number=1), []))
    await asyncio.wait([call])
    worker.resume()
    assert (await later).verdict == "lost"


async def test_closing_waits_for_no_job_and_fails_every_call(solver):
    worker, call = await in_the_middle_of_a_job(solver)
    queued = asyncio.create_task(solver.prove("freecell"))
    await asyncio.sleep(0)
    await solver.close()
    assert not worker.is_running()
    for failing in (call, queued, solver.prove("freecell")):
        with pytest.raises(SolverFailed):
            await failing
    assert solver.pid is None


@posix_only
@pytest.mark.parametrize("mood", ["idle", "busy"])
@pytest.mark.parametrize("loop", ["asyncio", "uvloop"])
async def test_the_worker_ends_quietly_when_its_parent_is_killed(start_parent, loop, mood):
    parent, worker = start_parent(loop, mood)
    parent.kill()
    assert parent.stderr.read() == b""
    await until(lambda: has_ended(worker))


@posix_only
@pytest.mark.parametrize("loop", ["asyncio", "uvloop"])
def test_ctrl_c_prints_nothing_and_leaves_no_worker(start_parent, loop):
    parent, worker = start_parent(loop, "busy")
    os.killpg(parent.pid, signal.SIGINT)
    assert parent.stderr.read() == b""
    assert not worker.is_running()
