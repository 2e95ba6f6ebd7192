"""Compares two games of one deal. As in the standings, more cards home lead, then the sooner."""

from bisect import bisect_right
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from samedeal_server.race.record import unpack_record
from samedeal_server.race.seat import Seat


class ScoreAt(Struct, frozen=True):
    at_ms: int
    score: int


class Lead(Struct, frozen=True):
    """A player went ahead, and stayed so until the next lead."""

    player: str
    at_ms: int
    move: int
    """The reviewed player had made this many moves by then."""
    cards: int
    """The lead grew to this many cards."""


class Rival(Struct, frozen=True):
    player: str
    name: str
    bot_account: bool
    code: str
    """Names the rival's race, which for a daily or an event is another."""
    scores: list[ScoreAt]
    """Holds each new best score of the rival's."""
    leads: list[Lead]
    margin_cards: int
    """The reviewed player ended this many cards ahead, or behind if it is negative."""
    margin_ms: int | None
    """If both solved the deal, the reviewed player was this much sooner, or later if negative."""


def compare(own: Seat, rival: Seat, rival_code: str, dealt_home: int) -> Rival:
    ids = own.player.id, rival.player.id
    rises = _rises(own, dealt_home), _rises(rival, dealt_home)
    times = [entry.at_ms for entry in unpack_record(own.record)]
    both_won = own.state == rival.state == "won"
    return Rival(
        player=rival.player.id,
        name=rival.player.name,
        bot_account=rival.player.bot_account,
        code=rival_code,
        scores=rises[1],
        leads=_leads(ids, rises, dealt_home, times),
        margin_cards=own.score - rival.score,
        margin_ms=rival.score_ms - own.score_ms if both_won else None,
    )


def _rises(seat: Seat, best: int) -> list[ScoreAt]:
    rises = []
    for entry in unpack_record(seat.record):
        if entry.score > best:
            rises.append(ScoreAt(entry.at_ms, best := entry.score))
    return rises


def _leads(
    ids: Sequence[str], rises: Sequence[list[ScoreAt]], dealt_home: int, own_times: list[int]
) -> list[Lead]:
    own, theirs = ({rise.at_ms: rise.score for rise in each} for each in rises)
    leads: list[Lead] = []
    own_score = their_score = dealt_home
    for at_ms in sorted(own | theirs):
        own_score, their_score = own.get(at_ms, own_score), theirs.get(at_ms, their_score)
        if cards := abs(own_score - their_score):
            leader = ids[their_score > own_score]
            if not leads or leads[-1].player != leader:
                leads.append(Lead(leader, at_ms, bisect_right(own_times, at_ms), cards))
            elif cards > leads[-1].cards:
                leads[-1] = replace(leads[-1], cards=cards)
    return leads
