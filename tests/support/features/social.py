"""Being online, following, blocking and challenging, as tests use them."""

from tests.support.wire import Socket, eventually


async def online(server, guest):
    """The guest's own socket."""
    return Socket(await server.open_socket("/ws/me", guest), None, guest)


async def told(socket, subject):
    while (await socket.next("changed"))["subject"] != subject:
        pass


async def put(server, path, by, body=None):
    answer = await server.request("PUT", path, body, by=by)
    assert answer.status == 200, answer
    return answer.body


async def follow(server, guest, other):
    return await put(server, f"/api/me/following/{other.id}", guest)


async def block(server, guest, other):
    return await put(server, f"/api/me/blocks/{other.id}", guest)


async def hide(server, guest, hidden=True):
    return await put(server, "/api/me/presence", guest, {"hidden": hidden})


async def challenge(server, guest, other, game="freecell", **terms):
    return await server.post("/api/duels", {"player": other.id, "game": game, **terms}, by=guest)


async def shows_as(server, guest, *, is_online):
    async def matches():
        return (await server.get(f"/api/players/{guest.id}/relation"))["online"] == is_online

    await eventually(matches)


async def lobby_socket(server):
    return Socket(await server.open_socket("/ws/lobby"), None, None)


async def lobby_where(socket, condition):
    """The next frame that meets the condition."""
    while not condition(frame := await socket.next("lobby")):
        pass
    return frame
