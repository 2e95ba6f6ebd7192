"""Organisers and entrants. They play knockouts and leagues in turn, with short games."""

import asyncio
from dataclasses import dataclass, field
from itertools import count

from samedeal_client import ApiError, Tournament
from tests.server.rooms.cluster.faults.bots import persist

FIRST_TO, LEAGUE_ROUNDS = 2, 3
_FORMATS = [("knockout", {"first_to": FIRST_TO}), ("league", {"rounds": LEAGUE_ROUNDS})]
_ATTENDING = 5
_MOST_MOVES = 10


@dataclass
class Cup:
    """What the bots were told of one tournament."""

    id: str
    format: str
    attending: list[str] = field(default_factory=list)
    no_show: str | None = None
    finals: list[Tournament] = field(default_factory=list)
    """The table that each entrant saw at the end."""

    def __str__(self):
        return f"{self.format} {self.id}"


async def organise(bots, chance, first):
    """One in three has a no-show, who costs a minute. The rest change rounds often."""
    for number in count():
        await _hold(bots, chance, *_FORMATS[(first + number) % 2], has_no_show=number % 3 == 1)
        if bots.are_leaving:
            return


async def _hold(bots, chance, format_, options, has_no_show):
    organiser = await bots.guest()
    options = {"games": ["freecell", "athena"], "break_seconds": 0, "ready_seconds": 60, **options}
    made = await persist(lambda: organiser.create_tournament("Cup", "freecell", format_, **options))
    bots.cups.append(cup := Cup(made.id, format_))

    async def enter():
        client = await bots.guest()
        await persist(lambda: client.enter_tournament(cup.id))
        return client, (await persist(client.session)).player.id

    async def attend(client):
        final = await client.play_tournament(
            cup.id, lambda race: bots.play(race, chance, most_moves=_MOST_MOVES)
        )
        cup.finals.append(final)

    async def stay_away(client):
        """In a league it withdraws after the first round, or each would wait for it."""
        now = await client.tournament_until(cup.id, lambda now: now.round > 1 or now.over)
        if format_ == "league" and not now.over:
            await _once(lambda: client.withdraw(cup.id))

    clients, cup.attending = zip(*[await enter() for _ in range(_ATTENDING)], strict=True)
    absentee, cup.no_show = await enter() if has_no_show else (None, None)
    await _once(lambda: organiser.start_tournament(cup.id))
    await asyncio.gather(*map(attend, clients), *([stay_away(absentee)] if absentee else []))


async def _once(request):
    """A request whose answer was lost may have been carried out, so its retry may be refused."""
    try:
        await persist(request)
    except ApiError as error:
        if error.code not in ("already_started", "not_open"):
            raise
