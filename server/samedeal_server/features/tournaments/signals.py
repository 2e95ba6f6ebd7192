"""The topic on which a tournament's pages and overlays hear that it has changed."""

from typing import Final

from samedeal_server.rooms.topics import Topic

TOURNAMENT: Final = Topic[str]("tournament", str)
