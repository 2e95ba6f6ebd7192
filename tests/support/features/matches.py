"""Getting guests into quick matches."""

from tests.support.wire import Socket


async def queue(server, guest, game="freecell"):
    return Socket(await server.open_socket(f"/ws/queue/{game}", guest), None, guest)


async def matched(server, *guests):
    """The code of their match, and their queue sockets."""
    queues = [await queue(server, guest) for guest in guests]
    (code,) = {(await socket.next("matched"))["code"] for socket in queues}
    return code, queues


async def rated_race(server, *guests):
    code, _ = await matched(server, *guests)
    return await server.start(code, *guests)


async def rating(server, guest):
    return (await server.get(f"/api/players/{guest.id}"))["ratings"].get("freecell")
