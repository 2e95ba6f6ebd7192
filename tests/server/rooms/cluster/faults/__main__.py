"""`python -m tests.server.rooms.cluster.faults`."""

import asyncio
import sys
import time
from pathlib import Path
from statistics import median

import click

from tests.server.rooms.cluster.faults.faults import FAULTS
from tests.server.rooms.cluster.faults.run import run

_BY_NAME = {fault.__name__: fault for fault in FAULTS}


@click.command(context_settings={"show_default": True})
@click.option("--faults", type=click.IntRange(1), default=100, help="How many.")
@click.option("--seed", default=1)
@click.option("--only", type=click.Choice(list(_BY_NAME)), multiple=True, help="Just this kind.")
@click.option("--nodes", type=click.IntRange(2), default=3)
@click.option("--dozens", type=click.IntRange(1), default=1, help="Of bots.")
@click.option(
    "--logs", type=click.Path(file_okay=False, path_type=Path), help="Keep the nodes' logs here."
)
def main(faults, seed, only, nodes, dozens, logs):
    """Break a cluster on loopback while bots race on it, and check that nothing was lost."""
    kinds = [_BY_NAME[name] for name in only] or FAULTS
    report = asyncio.run(run(faults, seed, kinds=kinds, nodes=nodes, dozens=dozens, say=_say))
    if logs:
        logs.mkdir(parents=True, exist_ok=True)
        for number, log in enumerate(report.logs, 1):
            (logs / f"node-{number}.log").write_text(log)

    click.echo(f"\n{'':28}faults  rooms  playing again, s  clock charged, s  (median, longest)")
    for name in filter(report.faults.get, _BY_NAME):
        row = f"{name:28}{report.faults[name]:6}"
        if rooms := report.recoveries[name]:
            row += f"{len(rooms):7}"
            for times in ([room.seconds for room in rooms], [room.charged for room in rooms]):
                row += f"{median(times):11.1f}{max(times):7.1f}"
        click.echo(row)
    click.echo(", ".join(f"{count} {what}" for what, count in report.counts.items()))
    click.echo("\n".join([*report.breaches, f"{len(report.breaches)} breaches"]))
    sys.exit(bool(report.breaches))


def _say(line):
    click.echo(f"{time.strftime('%H:%M:%S')} {line}")


main()
