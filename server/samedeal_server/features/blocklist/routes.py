"""Routes by which a moderator reads, changes and tries the blocklist."""

from typing import Annotated

from msgspec import Meta, Struct

from samedeal_server.features.audit.queries import Act
from samedeal_server.features.blocklist import queries
from samedeal_server.features.blocklist.queries import ChangedWord, ListedWord, WordRule
from samedeal_server.features.players.rules import clean_name
from samedeal_server.features.players.screening.queries import refusal
from samedeal_server.race.seat import Player
from samedeal_server.settings import Settings
from samedeal_server.web.endpoints import Call, Routes

routes = Routes("moderation")


class Blocklist(Struct):
    words: list[ListedWord]


class WordChange(Struct):
    word: str
    rule: WordRule = "blocked"
    reason: Annotated[str, Meta(max_length=200)] | None = None


class NameQuery(Struct):
    name: str


class NameVerdict(Struct):
    refusal: str | None
    """Is what a player who chose the name would be told, or null if the name passes."""


@routes.get("/api/moderation/blocklist")
async def show_blocklist(call: Call, moderator: Player) -> Blocklist:
    """Lists the words that moderators have blocked or allowed, newest first."""
    return Blocklist(await call.database.read(queries.listed_words))


@routes.post("/api/moderation/blocklist")
async def change_blocklist(call: Call, moderator: Player, body: WordChange) -> ChangedWord:
    """Blocks or allows a word, or leaves it to the built-in list again."""
    act = Act(moderator.id, call.now(), body.reason)
    return await call.database.write(queries.set_rule, act, body.word, body.rule)


@routes.get("/api/moderation/blocklist/check")
async def check_name(
    call: Call, moderator: Player, query: NameQuery, settings: Settings
) -> NameVerdict:
    """Says whether a new player could take a name, if nobody has claimed it."""
    error = await call.database.read(refusal, clean_name(query.name), settings.site_name)
    return NameVerdict(error.message if error else None)
