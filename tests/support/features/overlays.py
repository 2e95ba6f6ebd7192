"""Watch keys and overlays, as tests use them."""

import json

from samedeal_server.features.overlays.service import RESULT_SHOWN_SECONDS
from tests.support.wire import Socket


async def new_key(server, maker, **subject):
    return await server.post("/api/watch-keys", subject, by=maker)


async def open_overlay(server, key):
    """A socket with no token, which has sent the key."""
    overlay = Socket(await server.open_socket("/ws/overlay"), None, None)
    await overlay.next("hello")
    await overlay.send({"type": "watch", "key": key["key"]})
    return overlay


async def shows(overlay, **fields):
    return await overlay.race_where(lambda race: race and fields.items() <= race.items())


async def moves_on(server, overlay, **fields):
    """Skips the time for which a result is shown."""
    await overlay.catch_up()
    server.clock.advance(RESULT_SHOWN_SECONDS)
    return await shows(overlay, **fields)


async def refusal(overlay):
    """The code of the error with which the server closes the overlay for good."""
    assert await overlay.close_code() == 1000
    return overlay.received[-1]["code"]


def alias_of(overlay, guest):
    return next(each["player"] for each in overlay.race["standings"] if each["name"] == guest.name)


def leaks(overlay, *secrets):
    told = json.dumps(overlay.received)
    return [secret for secret in secrets if secret in told]
