"""One run of a command: which server it talks to, and as which guest."""

import random
import re
import shlex
import unicodedata
from typing import Final

from samedeal_client.client import Client
from samedeal_client.errors import ApiError, ClientError
from samedeal_client.links import parse_link
from samedeal_client.models import Game, Guest, Session
from samedeal_client.terminal.guests import GuestFile
from samedeal_client.terminal.text import say

DEFAULT_SERVER: Final = "http://127.0.0.1:8080"

_MOODS: Final = ("Brisk", "Calm", "Deft", "Eager", "Keen", "Lucky", "Merry", "Nimble", "Swift")
_ANIMALS: Final = ("Badger", "Crane", "Fox", "Hare", "Heron", "Lynx", "Otter", "Robin", "Wren")


class Visit:
    def __init__(self, server: str, name: str | None, guests: GuestFile) -> None:
        self.client = Client(server)
        self.guests = guests
        self.guest: Guest | None = None
        self.share_url: str | None = None
        self._name = " ".join((name or "").split())

    def follow(self, link: str) -> str:
        """The code in a link, whose server replaces the one that was set."""
        server, code = parse_link(link)
        if server:
            self.client = Client(server)
        return code

    async def recall(self) -> Guest | None:
        """Becomes the remembered guest of the chosen name, if the server still knows one."""
        for guest in reversed(self._namesakes()):
            self.client.token = guest.token
            if (await self._session()).player:
                self.guest = guest
                return guest
        self.client.token = None
        return None

    async def sign_in(self) -> Guest:
        """Like `recall`, but makes a guest if there is none."""
        if guest := await self.recall():
            return guest
        forgotten = self._namesakes()
        made_up = f"{random.choice(_MOODS)} {random.choice(_ANIMALS)}"
        name = forgotten[0].name if forgotten else self._name or made_up
        self.guest = await self.client.sign_up(name)
        self.guests.keep(self.client.server, self.guest)
        if forgotten:
            say(
                f"The server no longer knows {name}, so this is a new guest of that name.", err=True
            )
        elif not self._name:
            say(f"You are {name}. To change that: {self.command('rename', 'NAME')}", err=True)
        await self._session()
        return self.guest

    async def game(self, typed: str) -> Game:
        return find_game(await self.client.games(), typed)

    def link(self, code: str) -> str:
        return f"{self.share_url or self.client.server + '/'}r/{code}"

    def command(self, *words: str) -> str:
        """A command line that reaches this server as this guest."""
        server = ["--server", self.client.server] if self.client.server != DEFAULT_SERVER else []
        name = ["--name", self.guest.name] if self.guest and self._name else []
        return shlex.join(["samedeal", *words, *server, *name])

    def _namesakes(self) -> list[Guest]:
        """Without a chosen name it is the first guest's, whatever other terminals do later."""
        guests = self.guests.on(self.client.server)
        name = self._name or (guests[0].name if guests else "")
        return [guest for guest in guests if same_name(guest.name, name)]

    async def _session(self) -> Session:
        try:
            session = await self.client.session()
        except ApiError as error:
            if error.status != 401:
                raise
            return Session(player=None)
        self.share_url = session.share_url
        return session


def same_name(one: str, other: str) -> bool:
    first, second = (unicodedata.normalize("NFKC", name).casefold() for name in (one, other))
    return first.split() == second.split()


def find_game(games: list[Game], typed: str) -> Game:
    """By its name or the start of it, whatever the case, spaces and punctuation."""
    wanted = _letters(typed)
    exact = [game for game in games if wanted in (_letters(game.id), _letters(game.name))]
    found = exact or [game for game in games if _letters(game.name).startswith(wanted)]
    if len(found) != 1:
        problem = f"no game is called {typed!r}" if typed else "name a game"
        raise ClientError(f"{problem}: choose from {', '.join(game.id for game in games)}")
    return found[0]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
