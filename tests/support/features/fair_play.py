"""Winning at a chosen share of the par line, on a server whose clock is frozen."""

from samedeal_engine.rules import FREECELL
from samedeal_server.race.fair_play import par_line_ms
from tests.support.features.daily import DAY, play_out


async def seconds_at(server, code, pace):
    race = await server.rooms.stored_race(code)
    return pace * par_line_ms(FREECELL, race.assigned.line) / 1000 + 0.1


async def win_on_days(server, guest, paces, apart=DAY):
    """Wins a race on a fresh deal at each pace, a day apart, and returns the races' codes."""
    codes = []
    for pace in paces:
        socket = await fresh_race(server, guest)
        codes.append(
            await play_out(server, socket, seconds=await seconds_at(server, socket.code, pace))
        )
        server.clock.step(apart)
    return codes


async def fresh_race(server, guest):
    """Returns the socket of a ranked race that the guest plays alone."""
    socket = await server.connect(await server.new_race(guest), guest)
    await socket.send({"type": "ready"})
    await socket.send({"type": "start"})
    await socket.next("snapshot")
    return socket


async def held_code(server, code):
    return (await server.race(code))["standings"][0]["held_code"]
