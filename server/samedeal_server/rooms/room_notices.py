"""Chooses the notices that a room subscribes to, and applies each to its race."""

from collections.abc import Iterator
from typing import assert_never

from samedeal_server.race.race import Race
from samedeal_server.rooms.audience import Audience
from samedeal_server.rooms.inbox import CHALLENGE, PLAYER, SERIES
from samedeal_server.rooms.store.notices import (
    AccessChanged,
    ChallengeArchived,
    Notice,
    PlayerGone,
    PlayerRenamed,
    PlayerSignedOut,
    ResultJudged,
    SeriesScored,
    Signal,
    TokenRevoked,
)
from samedeal_server.rooms.topics import Topic


def topics_of(race: Race) -> Iterator[Topic[Notice]]:
    """Yields the topics of the race's players, series and challenge."""
    yield from map(PLAYER.of, race.seats)
    if series := race.series:
        yield SERIES.of(series.id)
        yield from map(PLAYER.of, (*series.roster, *series.removed))
    if race.config.challenge:
        yield CHALLENGE.of(race.config.challenge.id)


def apply_notice(race: Race, audience: Audience, notice: Notice) -> None:
    """Changes the race as the database has changed, and tells the audience."""
    series = race.series
    match notice:
        case PlayerRenamed(player):
            race.rename(player)
            for client in audience.all_of(player.id):  # They may yet take a seat.
                client.player = player
            audience.note_change()
        case PlayerGone(player_id):
            if series and series.roster.pop(player_id, None):
                audience.note_change()
        case ResultJudged(code, player_id, hold):
            if code == race.code and player_id in race.seats:
                race.seats[player_id].hold = hold
                audience.note_change()
        case ChallengeArchived():
            race.sealed = False
            audience.note_change()
        case SeriesScored(_, finished_rounds, score):
            is_known = series is not None and series.match is not None and series.match.by_forfeit
            was_forfeited = score is not None and score.by_forfeit and not is_known
            if series and (series.finished_rounds < finished_rounds or was_forfeited):
                series.finished_rounds, series.match = finished_rounds, score
                if was_forfeited and race.config.round == finished_rounds:
                    race.rematch = None  # That lobby has been deleted.
                audience.note_change()
        case PlayerSignedOut() | TokenRevoked() | AccessChanged() | Signal():
            pass  # These leave the race as it is.
        case _:
            assert_never(notice)
