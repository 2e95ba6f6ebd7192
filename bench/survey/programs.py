"""The survey of the client library, and of the commands as people run them."""

import asyncio
import shlex
import sys
from asyncio.subprocess import PIPE, STDOUT
from pathlib import Path
from typing import Final

from bench.past_year import REGULAR
from bench.survey.routes import PASSWORD
from bench.survey.visit import RUNS, Visit
from samedeal_client import Client, Draw
from samedeal_client.cli import main as player_command
from samedeal_client.models import Guest
from samedeal_client.terminal.guests import GuestFile
from samedeal_server.cli.main import main as operator_command

# These are the methods of `Client` that read, each with its arguments.
_CALLS: Final = """
    session; games; lobby; today; dailies; recap; calendar; unfinished; tournaments
    own_tournaments; tournament {cup.id}; race {full}; series {full}; daily {game}; archive {game}
    distribution freecell; day_board freecell; period_board {game} {period}; ladder {game}
    player {anyone}; history {regular}; stats {regular}; versus {regular} {rival}
    rating_history {anyone} {game}; run {won} {regular}; replay_json {full}; replay {long} {regular}
    review {long} {regular}; verdicts {long} {regular}; notation {long} {regular}; analysis {long}
"""
# What follows a < is typed, with a / for Enter.
_AS_PLAYER: Final = f"""
    --help; rules {{game}}; lobby; daily; daily --calendar; daily freecell; daily {{game}} --archive
    leaderboard; leaderboard {{game}} {{period}} --around-me; ladder {{game}}; history; best; versus
    unfinished; tournament; watch {{full}}; join {{won}}; replay {{long}}; review {{long}}
    notation {{long}}; why {{long}}; replay {{full}} --save replay.json; quick {{game}} <q
    solo freecell --deal {{number}} <1c/resign; ghost freecell <resign; race {{game}} <q
    --name South solo freecell <resign; --name South rename East; --name East claim <{PASSWORD}
    --name East logout; login East <{PASSWORD}
    accept {{invitation.code}}; report {{anyone}} --reason Rude
    recover Surveyor <{{recovery.recovery_code}}/{PASSWORD}
"""
_AS_OPERATOR: Final = """
    --help; --version; verify replay.json; player find {name}; player rename {anyone} West
    player ban {grinder}; player unban {grinder}; player demote {regular}
    player ban {regular}; player unban {regular}
    player reset-password {north.id}; result held; result queue
    result evidence {won}; result release {won}; result strike {won}
    invite; moderation reports; moderation log; blocklist list; blocklist check {name}
    backup saved.db
"""
_ON_A_SMALL_SITE: Final = """
    restore saved.db --database sqlite:///restored.db; copy sqlite:///restored.db sqlite:///copy.db
"""


def _rows(table: str) -> list[str]:
    return [row.strip() for line in table.strip().splitlines() for row in line.split(";")]


async def call_library(visit: Visit) -> None:
    client = Client(visit.url, visit.tokens[REGULAR])
    for row in _rows(_CALLS) * RUNS:
        if visit.watch.wants(name := f"library {row}"):
            method, *arguments = visit.fill(row).split()
            async with visit.watch.timing(name):
                await getattr(client, method)(*arguments)
    for _ in range(RUNS):
        async with visit.watch.timing("library: make a race, connect, play a move and resign"):
            race = await client.create_race("candike", seats=1)
            async with client.connect(race.code) as seat:
                seat.ready()
                await seat.until(lambda: seat.playing)
                await seat.play(Draw())
                seat.resign()
                await seat.until(lambda: seat.settled)


async def run_commands(visit: Visit, folder: Path, *, is_small: bool) -> None:
    GuestFile(folder).save(visit.url, Guest(REGULAR, "Regular", visit.tokens[REGULAR]))
    player = {"SAMEDEAL_SERVER": visit.url, "SAMEDEAL_HOME": str(folder)}
    operator = {"SAMEDEAL_DATABASE": visit.server.database}
    tasks = _rows(_AS_OPERATOR) + (_rows(_ON_A_SMALL_SITE) if is_small else [])
    for program, group, settings, rows in [
        ("samedeal", player_command, player, _rows(_AS_PLAYER)),
        ("samedeal-server", operator_command, operator, tasks),
    ]:
        words = {word for row in rows for word in row.split()} | {"serve", "restore", "copy"}
        visit.untimed |= {f"command {program} {n}" for n in group.commands if n not in words}
        for row in rows:
            line, _, typed = f"{program} {row}".partition(" <")
            if visit.watch.wants(name := f"command {line}"):
                command = [visit.fill(word) for word in line.split()]
                async with visit.watch.timing(name):
                    await _run(
                        command, visit.fill(typed), folder, visit.server.environment | settings
                    )


async def _run(command: list[str], typed: str, folder: Path, env: dict[str, str]) -> None:
    program = Path(sys.executable).with_name(command[0])
    process = await asyncio.create_subprocess_exec(
        program, *command[1:], stdin=PIPE, stdout=PIPE, stderr=STDOUT, cwd=folder, env=env
    )
    output, _ = await process.communicate(f"{typed}\n".replace("/", "\n").encode())
    if process.returncode:
        raise RuntimeError(f"{shlex.join(command)} failed: {output[-300:]!r}")
