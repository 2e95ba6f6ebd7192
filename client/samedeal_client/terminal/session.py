"""Holds the state of one run of a command: which server it talks to, and as which guest."""

import random
import re
import shlex
from functools import partial
from typing import Final

from msgspec.structs import replace

from samedeal_client.client import Client
from samedeal_client.errors import ApiError, ClientError
from samedeal_client.links import parse_link
from samedeal_client.models import Game, Guest, Profile, Race, Session, Site
from samedeal_client.terminal.guests import GuestFile
from samedeal_client.terminal.names import same_name
from samedeal_client.terminal.text import say
from samedeal_input import clean_word, plain_text, tidy_name

DEFAULT_SERVER: Final = "http://127.0.0.1:8080"

_PLAYING: Final = ("join", "tournament")
_ADJECTIVES: Final = ("Brisk", "Calm", "Deft", "Eager", "Keen", "Lucky", "Merry", "Nimble", "Swift")
_ANIMALS: Final = ("Badger", "Crane", "Fox", "Hare", "Heron", "Lynx", "Otter", "Robin", "Wren")


class TerminalSession:
    def __init__(
        self, server: str, name: str | None, guests: GuestFile, standard: bool = False
    ) -> None:
        self.client = Client(server)
        self.guests = guests
        self.name = " ".join(tidy_name(name or "").split())
        self.guest: Guest | None = None
        self.share_url: str | None = None
        self.site = Site()
        self.standard = standard
        """Moves are typed and shown in standard notation."""
        self.muted = False
        """Reactions and announcements are hidden, from race to race."""
        self._profile: Profile | None = None

    @property
    def player_id(self) -> str | None:
        return self.guest.id if self.guest else None

    async def follow(self, link: str) -> str:
        """Returns the code in a link, and switches to the link's server if it names one.

        It also resumes this player's guest there, since only a club's members may see some races.
        """
        server, code = parse_link(link)
        await self.switch_to(server)
        return code

    async def race_at(self, link: str) -> Race:
        code = await self.follow(link)
        return await self.client.race(code)

    async def switch_to(self, server: str | None) -> None:
        """Resumes this player's guest on that server, or for None on the present one."""
        if server:
            self.client = Client(server)
        await self.resume_guest()

    def stored_guest(self) -> Guest | None:
        """Returns the stored guest of the chosen name, without asking the server."""
        return next(iter(self._stored_guests()), None)

    async def resume_guest(self) -> Guest | None:
        """Signs in as the stored guest of the chosen name, if the server still knows one."""
        self.guest = None
        for guest in self._stored_guests():
            self.client.token = guest.token
            await self._fetch_profile()
            if self._profile:
                self.guest = guest
                return guest
        self.client.token = None
        await self._fetch_profile()
        return None

    async def require_profile(self) -> Profile:
        """Returns this player's profile, or raises if they have no guest on this server."""
        if (self.guest or await self.resume_guest()) and self._profile:
            return self._profile
        self._check_not_signed_out()
        raise ClientError(f"you have not played on {self.client.server}")

    async def sign_in(self, invitation: str | None = None) -> Guest:
        """Resumes the stored guest, or creates one, who uses the invitation if there is any."""
        if guest := await self.resume_guest():
            if invitation is not None:
                await self.client.accept_invitation(invitation)
            return guest
        self._check_not_signed_out()
        forgotten = self.stored_guest()
        self.guest = await self._sign_up(forgotten.name if forgotten else self.name, invitation)
        self.guests.save(self.client.server, self.guest)
        name = self.guest.name
        if forgotten:
            say(
                f"The server no longer knows {name}, so this is a new guest of that name.", err=True
            )
        elif not self.name:
            say(f"You are {name}. To change that: {self.command('rename', 'NAME')}", err=True)
        await self._fetch_profile()
        return self.guest

    def rename(self, guest: Guest, name: str) -> None:
        """Stores a guest's new name.

        Older guests of the same name, whom the server has forgotten, are renamed too. Otherwise one
        of them would become the default in place of `guest`.
        """
        for each in [*self._stored_guests(), guest]:
            self.guests.save(self.client.server, replace(each, name=name))

    async def game(self, typed: str) -> Game:
        return find_game(await self.client.games(), typed)

    async def game_names(self) -> dict[str, str]:
        return {game.id: game.name for game in await self.client.games()}

    def link(self, code: str) -> str:
        return self.page(f"r/{code}")

    def run_link(self, code: str, player: str) -> str:
        return self.page(f"beat/{code}/{player}")

    def command(self, *words: str, named: bool = True) -> str:
        """Returns a command line that reaches this server and, if `named`, as this guest."""
        server = ["--server", self.client.server] if self.client.server != DEFAULT_SERVER else []
        name = self.guest.name if self.guest else self.name
        chosen = ["--name", name] if named and self.name else []
        notation = ["--notation", "standard"] if self.standard and words[0] in _PLAYING else []
        return shlex.join(["samedeal", *words, *server, *chosen, *notation])

    def page(self, path: str) -> str:
        return (self.share_url or self.client.server + "/") + path

    def _stored_guests(self) -> list[Guest]:
        """Returns the guests of the chosen name, or else of the first guest's, best match first."""
        guests = self.guests.for_server(self.client.server)
        name = self.name or (guests[0].name if guests else "")
        newest_first = [guest for guest in reversed(guests) if same_name(guest.name, name)]
        return sorted(newest_first, key=lambda guest: not guest.claimed)

    def _check_not_signed_out(self) -> None:
        if (guest := self.stored_guest()) and guest.claimed:
            login = self.command("login", guest.name, named=False)
            raise ClientError(f"{guest.name} was signed out. To sign in again: {login}")

    async def _sign_up(self, name: str, invitation: str | None) -> Guest:
        sign_up = partial(self.client.sign_up, invitation=invitation)
        made_up = f"{random.choice(_ADJECTIVES)} {random.choice(_ANIMALS)}"
        try:
            return await sign_up(name or made_up)
        except ApiError as error:
            if name and error.code == "name_taken":
                login = self.command("login", name, named=False)
                raise ClientError(f"{error}. If it is yours, run: {login}") from None
            if name or error.code not in ("name_taken", "bad_name"):
                raise
            stem = "Guest" if error.code == "bad_name" else made_up
        return await sign_up(f"{stem} {random.randrange(100, 1000)}")

    async def _fetch_profile(self) -> None:
        try:
            answer = await self.client.session()
        except ApiError as error:
            if error.code == "banned" and (guest := self.stored_guest()):
                _, label, reason = str(error).partition(". Reason: ")
                where = f"{guest.name} is banned from {self.client.server}"
                raise ClientError(where + label + reason) from None
            if error.status != 401:
                raise
            answer = Session(player=None, share_url=self.share_url, site=self.site)
        if answer.site.notice not in (None, self.site.notice):
            say(f"Notice from {answer.site.name}: {answer.site.notice}", err=True)
        self._profile, self.share_url, self.site = answer.player, answer.share_url, answer.site


def find_game(games: list[Game], typed: str) -> Game:
    """Finds a game by its name or the start of it, ignoring case, spaces and punctuation."""
    if len(found := _games_called(games, typed)) != 1:
        problem = f"no game is called {typed!r}" if typed else "name a game"
        raise ClientError(f"{problem}: choose from {', '.join(game.id for game in games)}")
    return found[0]


def find_games(games: list[Game], typed: str) -> list[Game]:
    """Finds each game in a list of names. A name may have spaces, so the longest one wins."""
    if clean_word(typed) in ("any", "all"):
        return games
    words, found = re.findall(r"[^\s,+\u3001]+", plain_text(typed)) or [""], dict[str, Game]()
    while words:
        lengths = range(len(words), 0, -1)
        length = next((n for n in lengths if _games_called(games, " ".join(words[:n]))), 1)
        game, words = find_game(games, " ".join(words[:length])), words[length:]
        found[game.id] = game
    return list(found.values())


def _games_called(games: list[Game], typed: str) -> list[Game]:
    wanted = clean_word(typed)
    exact = [game for game in games if wanted in (clean_word(game.id), clean_word(game.name))]
    return exact or [game for game in games if clean_word(game.name).startswith(wanted)]
