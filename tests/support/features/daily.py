"""Playing dailies on a server whose clock is frozen, so that times are exact."""

from samedeal_server.features.challenges.service import Challenges

DAY = 24 * 60 * 60


async def attempt(server, guest, game="freecell"):
    """The socket of an attempt that has just started."""
    code = (await server.post(f"/api/daily/{game}", by=guest))["code"]
    return (await server.start(code, guest))[0]


async def play_daily(server, guest, game="freecell", **how):
    return await play_out(server, await attempt(server, guest, game), **how)


async def play_out(server, socket, *, seconds=0, moves=None):
    """Thinks for `seconds`, then wins, or resigns after `moves`. Returns the attempt's code."""
    server.clock.advance(seconds)
    await socket.play((await server.winning_line(socket.code))[:moves])
    if moves is not None:
        await socket.send({"type": "resign"})
    await socket.finished()
    await socket.close()
    return socket.code


async def pass_days(server, days=1):
    server.clock.step(days * DAY)
    await server.services[Challenges].settle()
