"""One run: bots play, faults strike one after another, and what happened is checked."""

import asyncio
import random
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from tests.server.rooms.cluster.faults.bots import Bots
from tests.server.rooms.cluster.faults.checker import check, stored_seats
from tests.server.rooms.cluster.faults.faults import FAULTS, Blow, schedule
from tests.server.rooms.cluster.faults.recovery import recoveries
from tests.server.rooms.cluster.faults.rig import PATIENCE, open_rig
from tests.server.rooms.cluster.faults.tournament_checker import check_cup
from tests.server.rooms.cluster.faults.tournaments import organise


@dataclass
class Report:
    faults: Counter = field(default_factory=Counter)
    recoveries: defaultdict = field(default_factory=lambda: defaultdict(list))
    counts: dict = field(default_factory=dict)
    breaches: list = field(default_factory=list)
    logs: list = field(default_factory=list)


async def run(faults, seed, *, kinds=FAULTS, nodes=3, dozens=1, say=print):
    """The seed settles the faults, their order and their lengths, but not how they fall."""
    report, chance, survived = Report(), random.Random(seed), []
    async with open_rig(nodes) as rig:
        bots = Bots(rig, seed)
        players = [asyncio.create_task(bot) for _ in range(dozens) for bot in bots.dozen()]
        organisers = [organise(bots, random.Random(f"{seed} {first}"), first) for first in (0, 1)]
        players += map(asyncio.create_task, organisers)
        try:
            for number, fault in enumerate(schedule(faults, chance, kinds), 1):
                say(f"{number} {fault.__name__}")
                blow = Blow(rig, bots, chance.choice(rig.nodes), random.Random(chance.random()))
                await _strike(fault, blow)
                survived.append((fault.__name__, blow))
                assert not any(player.done() for player in players), "a bot gave up"
        except AssertionError as error:
            report.breaches.append(f"the run broke off: {error}")
        bots.are_leaving = True
        leaving = (asyncio.wait_for(player, 2 * PATIENCE) for player in players)
        errors = await asyncio.gather(*leaving, return_exceptions=True)
        report.breaches += [f"a bot could not go on: {error!r}" for error in errors if error]
        with suppress(TimeoutError):  # the checker names the races
            await asyncio.wait_for(_races_end(rig), PATIENCE)
        report.breaches += await check(rig, bots.games)
        for cup in bots.cups:
            report.breaches += await check_cup(rig, cup)
        seats = await stored_seats(rig)
        for name, blow in survived:
            report.faults[name] += 1
            if not report.breaches:
                report.recoveries[name] += recoveries(blow, seats)
        report.counts = await _counts(rig, bots)
        report.logs = [node.server.output for node in rig.nodes]
    return report


async def _strike(fault, blow):
    try:
        async with asyncio.timeout(PATIENCE):
            while sum(not game.is_left for game in blow.bots.games) < 4:
                await asyncio.sleep(0.1)
            await fault(blow)
            await blow.linger(0.3, 1)
            for node in blow.rig.nodes:
                await node.until_ready()
            await blow.everyone_plays()
    except TimeoutError:
        raise AssertionError(f"play did not go on after {fault.__name__}") from None


async def _races_end(rig):
    while await rig.sql("SELECT 1 FROM races WHERE status = 'started'"):
        await asyncio.sleep(0.5)


async def _counts(rig, bots):
    games = bots.games

    async def count(rows):
        return (await rig.sql(f"SELECT count(*) AS rows FROM {rows}"))[0].rows

    return {
        "actions": sum(len(game.acknowledged) for game in games),
        "reconnections": sum(sight.is_snapshot for game in games for sight in game.sights),
        "races": await count("races WHERE status = 'finished'"),
        "rated races": await count("races WHERE status = 'finished' AND kind = 'quick_match'"),
        "tournaments": await count("tournaments WHERE status = 'finished'"),
        "races of tournaments": await count("races WHERE tournament_id IS NOT NULL"),
        "no-shows": sum(cup.no_show is not None for cup in bots.cups),
        "wins": await count("results WHERE state = 'won'"),
        "games ended by the time limit": await count("results WHERE state = 'timed_out'"),
    }
