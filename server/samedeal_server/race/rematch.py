"""Decides who may ask for a rematch, and makes the config of the next round."""

from msgspec.structs import replace

from samedeal_server.common.errors import ApiError
from samedeal_server.race.config import RaceConfig
from samedeal_server.race.kinds import KINDS
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player


def rematch_config(race: Race, asked_by: Player) -> RaceConfig:
    config, seat = race.config, race.seats.get(asked_by.id)
    if config.challenge:
        raise ApiError("no_rematch", "a challenge has one attempt each, and no rematch")
    if config.tournament:
        raise ApiError("no_rematch", "a tournament makes its own next race")
    kind = config.kind_rules.rematch
    if kind is None or race.series is None:
        raise ApiError("no_rematch", "a ghost has one run; ask for another ghost")
    if seat is None and asked_by.id != race.series.host:
        raise ApiError("not_in_race", "only a player or the host can ask for a rematch")
    if race.status == "lobby" or (seat and not seat.has_ended):
        raise ApiError("no_rematch", "a rematch has to wait until your game is over")
    if config.first_to and race.status != "finished":
        raise ApiError("no_rematch", "a match's next race has to wait until this one is finished")
    series, number = (None, 1) if ends_a_match(race) else (race.series.id, config.round + 1)
    return replace(
        config,
        host=race.series.host,
        series=series,
        round=number,
        kind=kind,
        last_call=config.last_call if kind == config.kind else KINDS[kind].last_call,
        ready_within=None,
        branched=False,
    )


def ends_a_match(race: Race) -> bool:
    """Returns whether this was the last race of a match that has a winner."""
    series = race.series
    if series is None or series.match is None:
        return False
    return series.match.winner is not None and race.config.round == series.finished_rounds
