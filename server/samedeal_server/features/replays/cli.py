"""The command `samedeal-server verify`."""

from typing import BinaryIO, Final

import click
from msgspec.structs import asdict

from samedeal_engine.rules import GAMES
from samedeal_server.features.replays.rules import Replay
from samedeal_server.features.replays.verify import InvalidReplay, read_replay, verify
from samedeal_server.race.messages import RaceView

_MAX_MB: Final = 256
"""Is enough for the replay of the longest possible race, even as indented JSON."""


@click.command("verify")
@click.argument("file", type=click.File("rb"))
def verify_command(file: BinaryIO) -> None:
    """Check a saved replay, without a database.

    It is checked against its commitment, the rules, the times and the standings.

    FILE holds the answer to GET /api/races/CODE/replay, and - is standard input. The exit status
    is 0 if the replay is valid, and 1 if not.
    """
    saved = file.read(_MAX_MB * 2**20 + 1)
    try:
        if len(saved) > _MAX_MB * 2**20:
            raise InvalidReplay(f"a replay has at most {_MAX_MB} MB")
        replay = read_replay(saved)
        verify(replay)
    except InvalidReplay as fault:
        click.echo(f"Not valid: {fault}")
        raise SystemExit(1) from None
    click.echo(_verdict(replay))


def _verdict(replay: Replay) -> str:
    race, actions = replay.race, sum(len(run.actions) for run in replay.players)
    if race.commitment:
        deal = "The deal matches this commitment; compare it with the one shown at the start:\n"
        deal += race.commitment
    else:
        deal = "A player chose the deal, so there is no commitment to check."
    return (
        f"Valid: {GAMES[race.game].name} race {race.code[:12]!r} "
        f"(players: {len(replay.players)}, actions: {actions}).\n"
        "Every action is legal and in time, and the standings follow from them.\n"
        f"{_own_rules(race)}{deal}"
    )


def _own_rules(race: RaceView) -> str:
    """Returns a line with the rules that the replay states, since it was judged by them."""
    rules = [f"no {name}" for name, allowed in asdict(race.house_rules).items() if not allowed]
    if race.last_call:
        rules.append(f"a last call of {race.last_call} s")
    return f"It was played with {', '.join(rules)}.\n" if rules else ""
