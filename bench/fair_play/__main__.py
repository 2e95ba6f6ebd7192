"""The share of simulated cheats and scouts that fair play catches, and of honest players troubled.

    python -m bench.fair_play [--deals 30] [--first-seed 1000000] [GAME ...]

Each attempt is judged and examined by the server's own functions, without a server. Seeds are
counted up, so a run repeats exactly. Tune the rules only on seeds far below the default.
"""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count, islice
from typing import Final

import click

from bench.fair_play.players import Attempt, Players
from bench.solver import print_row, seed
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import ProvenDeal, prove
from samedeal_server.features.deals.solver_likeness import FC_SOLVE, likeness
from samedeal_server.features.evidence import rules as evidence
from samedeal_server.race.fair_play import judge
from samedeal_server.race.record import actions_of, best_score, pack_line

COLUMNS: Final = ("Off the board", "Flagged", "Either", "Either, without `fc-solve`")


@click.command(help=__doc__)
@click.argument("games", nargs=-1, type=click.Choice(list(GAMES)))
@click.option("--deals", default=30, type=click.IntRange(1), help="Deals in each game.")
@click.option("--first-seed", default=1_000_000, type=click.IntRange(0))
def main(games: tuple[str, ...], deals: int, first_seed: int) -> None:
    if not shutil.which(FC_SOLVE):
        raise click.ClickException("install freecell-solver-bin, which some of the cheats use")
    tables = defaultdict[str, dict[str, Counter[str]]](lambda: defaultdict(Counter))
    for game in games or GAMES:
        proofs = (prove(GAMES[game], seed(number)) for number in count(first_seed))
        for proven in islice(filter(None, proofs), deals):
            players = Players(proven)
            groups = {
                "Cheat": players.cheats,
                "Scout": players.scouts,
                "Honest player": players.honest,
            }
            for title, attempts in groups.items():
                for attempt in attempts():
                    counted = ["Games", *outcomes(proven, attempt)]
                    tables[title][attempt.kind].update(counted)
                    if attempt.kind.startswith(("Slow", "Average", "Quick")):
                        tables["Honest, slow to quick"][GAMES[game].name].update(counted)
    for title, rows in sorted(tables.items()):
        print_row(title, "Games", *COLUMNS)
        print("|---" * (len(COLUMNS) + 2) + "|")
        for kind, counts in rows.items():
            shares = (f"{counts[column] / counts['Games']:.0%}" for column in COLUMNS)
            print_row(kind, counts["Games"], *shares)
        print()


def outcomes(proven: ProvenDeal, attempt: Attempt) -> Iterator[str]:
    """Yields the columns in which the attempt counts."""
    rules, deal, record = GAMES[proven.game], Deal(seed=proven.seed), attempt.record
    dealt_home = lay_out(rules, deal).cards_home
    held = judge(rules, dealt_home, pack_line(proven.line), record, attempt.track_record)
    is_examined = best_score(record, dealt_home)[0] >= evidence.least_score_examined(rules)
    alike = likeness(rules, deal, actions_of(record), proven.line)
    scouting = evidence.sign_of_scouting(attempt.earlier, attempt.neighbours)

    def is_flagged(*missing: str) -> bool:
        known = {solver: share for solver, share in alike.items() if solver not in missing}
        signs = evidence.signs_of_play(record, known, could_undo=True)
        return is_examined and evidence.is_strong([*signs, *(scouting[:1] if scouting else ())])

    counted = held, is_flagged(), held or is_flagged(), held or is_flagged(FC_SOLVE)
    return (column for column, counts in zip(COLUMNS, counted, strict=True) if counts)


if __name__ == "__main__":
    main()
