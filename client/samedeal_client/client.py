"""Provides `Client`, which has a method for most of the server's routes."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from datetime import date
from typing import TypeVar
from urllib.parse import quote, urlencode

import msgspec

from samedeal_client import matchmaking, records, tournaments, transport
from samedeal_client.connection import Connection
from samedeal_client.dailies import Calendar, Distribution, Recap, Today
from samedeal_client.errors import Unreachable
from samedeal_client.links import server_url
from samedeal_client.models import (
    Claim,
    Deal,
    Game,
    Guest,
    HouseRules,
    Lobby,
    Player,
    Profile,
    Race,
    Recovered,
    Session,
)
from samedeal_client.tournaments import Tournament, TournamentSummary

T = TypeVar("T")


class Client:
    def __init__(
        self, server: str, token: str | None = None, *, sleep: transport.Sleep = asyncio.sleep
    ) -> None:
        """`sleep` does the waiting before each retry and each reconnect."""
        self.server = server_url(server)
        self.token = token
        self._sleep = sleep

    def connect(
        self, code: str, *, watch: bool = False, patient: bool = False
    ) -> AbstractAsyncContextManager[Connection]:
        """Resumes this player's seat, or takes a free one, or else spectates.

        If `patient`, even the first connection waits for the end of an outage.
        """
        path = _path(f"/ws/{code}", watch=1 if watch else None)
        return Connection.open(
            lambda: transport.open_race_socket(self.server, self.token, path),
            watch,
            self._sleep,
            patient=patient,
        )

    async def find_match(
        self, game: str | Sequence[str], listener: matchmaking.QueueListener | None = None
    ) -> str:
        """Waits in each game's queue, and returns the code of a rated race. Cancel it to leave."""
        path = _path(f"/ws/queue/{game if isinstance(game, str) else ','.join(game)}")
        return await matchmaking.find_match(
            lambda: transport.open_socket(self.server, self.token, path),
            listener or matchmaking.QueueListener(),
            self._sleep,
        )

    async def call(self, method: str, path: str, answer: type[T], body: object = None) -> T:
        """Calls any route, and decodes its answer as the type `answer`."""
        reply = await transport.request(self.server, self.token, method, path, body, self._sleep)
        try:
            return msgspec.json.decode(reply, type=answer)
        except msgspec.DecodeError as error:
            raise Unreachable(f"no Samedeal server answers at {self.server} ({error})") from None

    async def sign_up(
        self, name: str, *, bot: bool = False, invitation: str | None = None
    ) -> Guest:
        """Creates a guest, and signs this client in. A program that plays should be a `bot`.

        A private site needs an `invitation`, as a link or a code.
        """
        body = _without_none(name=name, bot=bot, invitation=invitation)
        guest = await self.call("POST", "/api/players", Guest, body)
        self.token = guest.token
        return guest

    async def accept_invitation(self, invitation: str) -> None:
        """Has this client's player admitted to a private site."""
        await self._post(object, "/api/me/admission", invitation=invitation)

    async def claim(self, password: str, name: str | None = None) -> Claim:
        return await self.call(
            "POST", "/api/me/claim", Claim, _without_none(password=password, name=name)
        )

    async def log_in(self, name: str, password: str) -> Guest:
        account = await self.call(
            "POST", "/api/tokens", Guest, {"name": name, "password": password}
        )
        self.token = account.token
        return account

    async def recover(self, name: str, recovery_code: str, new_password: str) -> Recovered:
        """Sets a new password and signs in. The answer holds the next recovery code."""
        body = {"name": name, "recovery_code": recovery_code, "password": new_password}
        account = await self.call("POST", "/api/tokens", Recovered, body)
        self.token = account.token
        return account

    async def log_out(self, *, everywhere: bool = False) -> None:
        await self.call("DELETE", "/api/me/tokens" if everywhere else "/api/session", object)
        self.token = None

    async def session(self) -> Session:
        return await self._get(Session, "/api/session")

    async def rename(self, name: str) -> Player:
        return await self.call("PATCH", "/api/me", Player, {"name": name})

    async def player(self, player: str) -> Profile:
        return await self._get(Profile, f"/api/players/{player}")

    async def report(
        self,
        reason: str,
        *,
        player: str | None = None,
        code: str | None = None,
        club: str | None = None,
        tournament: str | None = None,
    ) -> None:
        """Reports a player, their result in the race `code`, a club or a tournament."""
        subject = _without_none(player=player, code=code, club=club, tournament=tournament)
        await self._post(object, "/api/reports", reason=reason, **subject)

    async def games(self) -> list[Game]:
        return await self._list(Game, "games", "/api/games")

    async def lobby(self) -> Lobby:
        return await self._get(Lobby, "/api/lobby")

    async def create_race(
        self,
        game: str,
        *,
        seats: int | None = None,
        deal: Deal | None = None,
        grade: str | None = None,
        time_limit: int | None = None,
        first_to: int | None = None,
        house_rules: HouseRules | None = None,
        last_call: int | None = None,
        listed: bool | None = None,
        boards: str | None = None,
        bots: bool | None = None,
    ) -> Race:
        body = _without_none(game=game, seats=seats, deal=deal, grade=grade, time_limit=time_limit)
        body |= _without_none(first_to=first_to, house_rules=house_rules, last_call=last_call)
        body |= _without_none(listed=listed, boards=boards, bots=bots)
        return await self.call("POST", "/api/races", Race, body)

    async def check_layout(self, game: str, layout: str) -> records.CheckedLayout:
        return await self._post(records.CheckedLayout, "/api/layouts", game=game, layout=layout)

    async def practise_from(self, game: str, code: str, player: str, move: int) -> Race:
        """Opens practice on the position after that move of a finished game."""
        source = {"code": code, "player": player, "move": move}
        return await self.call("POST", "/api/races", Race, {"game": game, "from": source})

    async def race(self, code: str) -> Race:
        return await self._get(Race, f"/api/races/{code}")

    async def rematch(self, code: str) -> Race:
        return await self._post(Race, f"/api/races/{code}/rematch")

    async def series(self, code: str) -> records.Series:
        return await self._get(records.Series, f"/api/races/{code}/series")

    async def react(self, code: str, reaction: str) -> None:
        await self._post(object, f"/api/races/{code}/reactions", reaction=reaction)

    async def announce(self, code: str, text: str) -> None:
        await self._post(object, f"/api/races/{code}/announcements", text=text)

    async def create_tournament(
        self, name: str, game: str, format: str, **options: object
    ) -> Tournament:
        """`options` are the request's other fields, such as `rounds`, `first_to` and `club`."""
        body = {"name": name, "game": game, "format": format, **options}
        return await self._post(Tournament, "/api/tournaments", **body)

    async def tournaments(self, **query: object) -> list[TournamentSummary]:
        """Lists the public ones. `query` is any of `status`, `limit` and `offset`."""
        return await self._list(TournamentSummary, "tournaments", "/api/tournaments", **query)

    async def own_tournaments(self) -> list[TournamentSummary]:
        return await self._list(TournamentSummary, "tournaments", "/api/me/tournaments")

    async def tournament(self, tournament: str) -> Tournament:
        return await self._get(Tournament, f"/api/tournaments/{tournament}")

    async def enter_tournament(self, tournament: str) -> Tournament:
        return await self._post(Tournament, f"/api/tournaments/{tournament}/entries")

    async def withdraw(self, tournament: str) -> Tournament:
        path = _path(f"/api/tournaments/{tournament}/entries")
        return await self.call("DELETE", path, Tournament)

    async def start_tournament(self, tournament: str) -> Tournament:
        return await self._post(Tournament, f"/api/tournaments/{tournament}/start")

    async def tournament_until(
        self, tournament: str, condition: Callable[[Tournament], object]
    ) -> Tournament:
        """Waits, through any outage, until the tournament meets the condition, and returns it."""
        path = _path(f"/ws/tournaments/{tournament}")
        return await tournaments.wait_until(
            condition,
            lambda: transport.open_socket(self.server, self.token, path),
            lambda: self.tournament(tournament),
            self._sleep,
        )

    async def play_tournament(
        self, tournament: str, play: Callable[[Connection], Awaitable[object]]
    ) -> Tournament:
        """Calls `play` with each of this player's races as it starts, and returns at the end."""
        visited: set[str | None] = {None}
        while True:
            now = await self.tournament_until(
                tournament, lambda now: now.over or now.your_race not in visited
            )
            if now.over or not now.your_race:
                return now
            visited.add(now.your_race)
            with tournaments.unless_called_off():
                async with self.connect(now.your_race, patient=True) as seat:
                    await tournaments.play_race(seat, play)

    async def race_ghost(self, game: str) -> Race:
        return await self._post(Race, f"/api/ghosts/{game}")

    async def run(self, code: str, player: str) -> records.Run:
        return await self._get(records.Run, f"/api/races/{code}/runs/{player}")

    async def race_run(self, code: str, player: str) -> Race:
        return await self._post(Race, f"/api/races/{code}/runs/{player}")

    async def dailies(self) -> list[records.Daily]:
        return (await self.today()).games

    async def today(self) -> Today:
        return await self._get(Today, "/api/daily")

    async def distribution(self, game: str, *, date: date | None = None) -> Distribution:
        return await self._get(Distribution, f"/api/daily/{game}/distribution", date=date)

    async def recap(self, *, date: date | None = None, mine: bool = False) -> Recap:
        """Returns how each daily of a day went, yesterday's by default."""
        return await self._get(Recap, "/api/daily/recap", date=date, mine=mine or None)

    async def calendar(self, *, date: date | None = None) -> Calendar:
        return await self._get(Calendar, "/api/daily/calendar", date=date)

    async def daily(self, game: str, *, date: date | None = None) -> records.Daily:
        return await self._get(records.Daily, f"/api/daily/{game}", date=date)

    async def attempt_daily(self, game: str) -> Race:
        return await self._post(Race, f"/api/daily/{game}")

    async def archive(
        self, game: str, *, before: date | None = None, limit: int | None = None
    ) -> list[records.ArchivedDay]:
        path = f"/api/daily/{game}/archive"
        return await self._list(records.ArchivedDay, "days", path, before=before, limit=limit)

    async def day_board(self, game: str, **query: object) -> records.DayBoard:
        """`query` is any of `date`, `limit`, `offset`, `around`, `claimed` and `following`."""
        return await self._get(records.DayBoard, f"/api/daily/{game}/leaderboard", **query)

    async def period_board(self, game: str, period: str, **query: object) -> records.PeriodBoard:
        """`game` may be `overall`, which also has the period `day`."""
        return await self._get(records.PeriodBoard, f"/api/leaderboards/{game}/{period}", **query)

    async def ladder(self, game: str, **query: object) -> records.Ladder:
        return await self._get(records.Ladder, f"/api/ladder/{game}", **query)

    async def rating_history(
        self, player: str, game: str, **query: object
    ) -> records.RatingHistory:
        path = f"/api/players/{player}/ratings/{game}"
        return await self._get(records.RatingHistory, path, **query)

    async def history(self, player: str, **query: object) -> records.History:
        """`query` is any of `game`, `limit` and `before`."""
        return await self._get(records.History, f"/api/players/{player}/results", **query)

    async def unfinished(self, **query: object) -> records.Unfinished:
        """`query` is any of `limit` and `before`."""
        return await self._get(records.Unfinished, "/api/me/races", **query)

    async def stats(self, player: str) -> list[records.GameStats]:
        return await self._list(records.GameStats, "games", f"/api/players/{player}/stats")

    async def versus(self, player: str, other: str) -> records.Versus:
        return await self._get(records.Versus, f"/api/players/{player}/versus/{other}")

    async def replay(self, code: str, player: str) -> records.Replay:
        return await self._get(records.Replay, f"/api/races/{code}/replay/{player}")

    async def replay_json(self, code: str) -> bytes:
        """Returns the whole race as the JSON that `samedeal-server verify` reads."""
        return bytes(await self._get(msgspec.Raw, f"/api/races/{code}/replay"))

    async def review(self, code: str, player: str) -> records.Review:
        return await self._get(records.Review, f"/api/races/{code}/review/{player}")

    async def verdicts(self, code: str, player: str) -> records.Verdicts:
        """Waits up to 10 seconds for the solver's part of a review."""
        return await self._get(records.Verdicts, f"/api/races/{code}/review/{player}/verdicts")

    async def notation(self, code: str, player: str, move: int | None = None) -> records.Notation:
        return await self._get(records.Notation, f"/api/races/{code}/notation/{player}", move=move)

    async def hint(self, code: str) -> records.Hint:
        return await self._post(records.Hint, f"/api/races/{code}/hint")

    async def analysis(self, code: str) -> records.Analysis:
        return await self._get(records.Analysis, f"/api/races/{code}/analysis")

    async def _get(self, answer: type[T], path: str, **query: object) -> T:
        return await self.call("GET", _path(path, **query), answer)

    async def _post(self, answer: type[T], path: str, **body: object) -> T:
        return await self.call("POST", _path(path), answer, body)

    async def _list(self, item: type[T], key: str, path: str, **query: object) -> list[T]:
        envelope = msgspec.defstruct("Envelope", [(key, list[item])])  # type: ignore[valid-type]
        return list(getattr(await self._get(envelope, path, **query), key))


def _without_none(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _path(path: str, **query: object) -> str:
    flags = {name: str(value).lower() for name, value in query.items() if isinstance(value, bool)}
    return f"{quote(path, safe='/,')}?{urlencode(_without_none(**query) | flags)}".removesuffix("?")
