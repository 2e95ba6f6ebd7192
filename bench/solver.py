"""What a proven deal costs, how grades are shared, and whether `fc-solve` agrees.

    python -m bench.solver [--deals 100] [--compared 200] [GAME ...]

Seeds are counted up from 0, so every run solves the same deals. It fails if a game costs more than
its target, or if the two solvers contradict each other.
"""

import shutil
import statistics
import subprocess
import time
from collections import Counter
from itertools import count
from typing import Final

import click
import psutil

from samedeal_engine.board import Board
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.rules import GAMES, Rules
from samedeal_engine.solver import advice
from samedeal_engine.solver.proof import GRADES, ProvenDeal, prove
from samedeal_engine.solver.search import Verdict
from samedeal_engine.solver.solver import Solver
from samedeal_engine.view import view
from samedeal_server.features.deals.solver_likeness import FC_SOLVE_RULES, FC_SOLVE_STATES

TARGET_SECONDS: Final = 0.3
FC_SOLVE_VERDICTS: Final[dict[str, Verdict]] = {
    "This game is solveable": "winnable",
    "I could not solve this game": "lost",
    "Iterations count exceeded": "unknown",
}


@click.command(help=__doc__)
@click.argument("games", nargs=-1, type=click.Choice(list(GAMES)))
@click.option("--deals", default=100, type=click.IntRange(1), help="Deals to prove in each game.")
@click.option("--compared", default=200, type=click.IntRange(0), help="Deals for both solvers.")
def main(games: tuple[str, ...], deals: int, compared: int) -> None:
    chosen = [GAMES[game] for game in games or GAMES]
    if compared and not shutil.which("fc-solve"):
        raise click.ClickException("install freecell-solver-bin, or pass --compared 0")

    print("| Game | CPU s per proven deal | Seeds kept | Easy | Medium | Hard | Median line |")
    print("|---|---|---|---|---|---|---|")
    too_slow = [rules.name for rules in chosen if report_proofs(rules, deals) > TARGET_SECONDS]

    disagreements = []
    if compared and (shared := [rules for rules in chosen if rules in FC_SOLVE_RULES]):
        print("\n| Game | Solver | Won | Lost | Undecided | CPU s per deal won |")
        print("|---|---|---|---|---|---|")
        disagreements = [fault for rules in shared for fault in compare(rules, compared)]
        print(f"\n{len(disagreements)} disagreements")

    if faults := [f"{name} is over {TARGET_SECONDS} s" for name in too_slow] + disagreements:
        raise click.ClickException("; ".join(faults))


def report_proofs(rules: Rules, deals: int) -> float:
    """Prints a row, and returns the CPU seconds per proven deal, failed seeds included."""
    proven: list[ProvenDeal] = []
    started = time.process_time()
    for tried in count(1):
        if deal := prove(rules, seed(tried - 1)):
            proven.append(deal)
            if len(proven) == deals:
                break
    seconds = (time.process_time() - started) / deals
    grades = Counter(deal.grade for deal in proven)
    shares = [f"{grades[grade] / deals:.0%}" for grade in GRADES]
    line = statistics.median(len(deal.line) for deal in proven)
    print_row(rules.name, f"{seconds:.3f}", f"{deals / tried:.0%}", *shares, f"{line:.0f}")
    return seconds


def compare(rules: Rules, deals: int) -> list[str]:
    """Prints a row for each solver, and returns the contradictions."""
    boards = [lay_out(rules, Deal(seed=seed(number))) for number in range(deals)]

    started = time.process_time()
    ours = [Solver(rules).solve(board, advice.BUDGET).verdict for board in boards]
    print_verdicts(rules, "Samedeal", ours, time.process_time() - started)

    started = children_cpu_seconds()
    theirs = [fc_solve(rules, board) for board in boards]
    print_verdicts(rules, "fc-solve", theirs, children_cpu_seconds() - started)

    return [
        f"{rules.name} {seed(number)} is {our} here but {their} for fc-solve"
        for number, (our, their) in enumerate(zip(ours, theirs, strict=True))
        if {our, their} == {"winnable", "lost"}
    ]


def fc_solve(rules: Rules, board: Board) -> Verdict:
    """Confirms a loss with fc-solve's one-card moves, since its default moves can miss a win."""
    verdict = run_fc_solve(rules, board)
    return run_fc_solve(rules, board, "-to", "01ABCDE") if verdict == "lost" else verdict


def run_fc_solve(rules: Rules, board: Board, *moves: str) -> Verdict:
    piles = view(board)
    layout = "".join(" ".join(piles[name]) + "\n" for name in rules.tableau_piles)
    options = [*moves, "--max-iters", str(FC_SOLVE_STATES), "--show-exceeded-limits"]
    command = ["fc-solve", *FC_SOLVE_RULES[rules], *options, "--display-moves"]
    output = subprocess.run(command, input=layout, capture_output=True, text=True, check=False)
    for sentence, verdict in FC_SOLVE_VERDICTS.items():
        if sentence in output.stdout:
            return verdict
    raise click.ClickException(f"fc-solve gave no verdict: {output.stderr}")


def seed(number: int) -> str:
    return f"{number:032x}"


def children_cpu_seconds() -> float:
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


def print_verdicts(rules: Rules, solver: str, verdicts: list[Verdict], seconds: float) -> None:
    counts = Counter(verdicts)
    each = f"{seconds / counts['winnable']:.3f}" if counts["winnable"] else "none won"
    print_row(rules.name, solver, counts["winnable"], counts["lost"], counts["unknown"], each)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
