"""A site in use, with one player in each role and all that the rows of `routes.txt` name."""

from itertools import count

from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.notation.layouts import write_layout
from samedeal_engine.rules import FREECELL
from tests.support.features.daily import play_daily
from tests.support.features.people import (
    PASSWORD,
    claimed,
    in_hours,
    new_club,
    new_event,
    play_deal,
)
from tests.support.features.social import challenge
from tests.support.features.tournaments import new_cup

ROLES = ("nobody", "guest", "member", "organiser", "moderator", "banned", "bot")
"""The member and the organiser have accounts, and are in the club. So is the banned player, who was
a moderator too. The guest, the moderator and the bot account have no part in anything."""


class Scene:
    """Its attributes last. Each of its methods makes something that one request may use up."""

    game, period, number, password, file = "freecell", "week", 1, PASSWORD, "manifest.webmanifest"
    layout = write_layout(FREECELL, lay_out(FREECELL, Deal(24))).replace("\n", "\\n")

    def __init__(self, server):
        self.server, self._numbers, self._open_cup = server, count(1), None

    async def build(self):
        server = self.server
        self._organiser, _ = await claimed(server, "Organiser")
        self._member, _ = await claimed(server, "Member")
        self._stranger = await server.guest("Stranger")
        self._club = await new_club(server, self._organiser, self._member, approval=True)
        self.callers = {"organiser": self._organiser, "member": self._member}
        self.callers |= {r: await self.player_in(r) for r in ROLES if r not in self.callers}
        self.organiser, self.member = self._organiser.id, self._member.id
        self.stranger, self.club = self._stranger.id, self._club["id"]
        self.soon = in_hours(server, 5)

        self.race = await server.new_race(self._organiser, seats=2)
        winner, loser = await server.start(self.race, self._member, self._organiser)
        server.clock.advance(300)
        await winner.play(await server.winning_line(self.race))
        await loser.tell("resign")
        await winner.finished()
        self.sealed_race = await play_daily(server, self._member, seconds=300)

        event = await new_event(server, self._club, self._organiser)
        self.event = event.rpartition("/")[2]
        self.event_race = await play_deal(server, event, self._member, moves=1)
        self.held_event_race = await play_deal(server, event, self._organiser)
        held = await self._cup()
        self.held_cup = held.id
        self.held_race = await held.play(self._member, self._stranger, solve=True)
        await held.until(status="finished")
        struck = await self._cup()
        self.struck_cup = struck.id
        self.struck_win = await struck.play(self._member, self._stranger, solve=True)
        await struck.until(status="finished")
        strike = {"code": self.struck_win, "player": self.member, "verdict": "strike"}
        await struck.ask("rulings", body=strike)
        self.cup = (await self._cup(format="league", rounds=3)).id
        self.club_cup = (await new_cup(server, self._organiser, club=self.club, start=False)).id

        self.lobby = await server.new_race(self._organiser, seats=10)
        self.practice = await server.new_race(self._member, seats=1)
        await server.start(self.practice, self._member)
        return self

    async def player_in(self, role):
        server, name = self.server, await self.new_name()
        if role == "nobody":
            return None
        if role in ("guest", "bot"):
            return await getattr(server, role)(name)
        player, _ = await claimed(server, name)
        if role == "organiser":
            await new_club(server, player)
        if role in ("member", "banned"):
            await self._apply(player)
            path = f"/api/clubs/{self._club['id']}/members/{player.id}"
            await server.request("PUT", path, by=self._organiser)
        for column in {
            "moderator": ["moderator_since", "admitted_at"],
            "banned": ["moderator_since", "banned_at"],
        }.get(role, ()):
            await server.sql(f"UPDATE players SET {column} = seen_at WHERE id = :id", id=player.id)
        return player

    async def new_name(self):
        return f"Player {next(self._numbers)}"

    async def applicant(self):
        player = await self.server.guest(await self.new_name())
        await self._apply(player)
        return player.id

    async def spare_club(self):
        return (await new_club(self.server, self._organiser, self._member))["id"]

    async def invitation(self):
        return (await new_club(self.server, self._stranger))["invitation"]

    async def spare_event(self):
        return (await new_event(self.server, self._club, self._organiser)).rpartition("/")[2]

    async def open_cup(self):
        if self._open_cup:  # An organiser may have only ten.
            await self._open_cup.ask("cancel")
        self._open_cup = await self._cup(start=False)
        return self._open_cup.id

    async def duel(self):
        return (await challenge(self.server, self._organiser, self._member))["code"]

    async def watch_key(self):
        return (await self.server.post("/api/watch-keys", {"race": self.lobby}, by=self._member))[
            "id"
        ]

    async def log_line(self):
        body = {"case": f"player:{await self.applicant()}", "action": "ban"}
        line = await self.server.post("/api/moderation/actions", body, by=self.callers["moderator"])
        return line["id"]

    async def struck_race(self):
        event = await new_event(self.server, self._club, self._organiser)
        code = await play_deal(self.server, event, self._member, moves=1)
        body = {"code": code, "player": self.member}
        await self.server.post(f"/api/clubs/{self.club}/strikes", body, by=self._organiser)
        return code

    async def site_invitation(self):
        return (await self._invite())["id"]

    async def site_code(self):
        return (await self._invite())["code"]

    async def _invite(self):
        moderator = self.callers["moderator"]
        return await self.server.post("/api/moderation/invitations", {"max_uses": 9}, by=moderator)

    async def _apply(self, player):
        body = {"invitation": self._club["invitation"]}
        await self.server.post("/api/memberships", body, by=player)

    async def _cup(self, **config):
        entrants = self._member, self._stranger
        return await new_cup(self.server, self._organiser, *entrants, **config)
