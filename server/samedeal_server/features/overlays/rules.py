"""Turns what a spectator is told into what an overlay may know, and picks the race to show."""

from typing import Final

from msgspec.structs import replace

from samedeal_server.features.overlays.messages import (
    FromOverlay,
    OverlayEntrant,
    OverlayRace,
    OverlayRaceChanged,
    OverlayTie,
    OverlayTournament,
)
from samedeal_server.features.tournaments.views import Tie, Tournament, TournamentRace
from samedeal_server.race.messages import (
    BoardDiff,
    Error,
    FollowedBoard,
    FromServer,
    Pong,
    Progress,
    RaceChanged,
    RaceView,
    Snapshot,
)

BOARDS_HIDDEN: Final = Error("boards_hidden", "this key's maker may not follow those boards now")


class Redactor:
    """Rewrites one connection's messages, so that nothing in them leads to a race's code.

    A player's page lists the codes of their races, so each id is replaced by an alias.
    """

    def __init__(self, maker_id: str) -> None:
        self._aliases: dict[str, str] = {}
        self._ids: dict[str, str] = {}
        self._maker = self._alias(maker_id)

    def ids_of(self, aliases: list[str]) -> list[str] | None:
        """Returns the ids behind these aliases, or None if one was never given out."""
        is_known = self._ids.keys() >= set(aliases)
        return [self._ids[alias] for alias in aliases] if is_known else None

    def no_race(self) -> OverlayRaceChanged:
        return OverlayRaceChanged(None, "joined", self._maker)

    def message(self, message: FromServer) -> FromOverlay | None:
        """Returns None for a message that is withheld, such as what the host has typed."""
        match message:
            case Snapshot() | RaceChanged():
                return OverlayRaceChanged(
                    self._race(message.race),
                    "joined" if isinstance(message, Snapshot) else "changed",
                    self._maker,
                    message.elapsed_ms,
                    message.countdown_ms,
                )
            case Progress(rows):
                return Progress([replace(row, player=self._alias(row.player)) for row in rows])
            case FollowedBoard() | BoardDiff():
                return replace(message, player=self._alias(message.player))
            case Pong():
                return message
            case Error("boards_hidden"):
                return BOARDS_HIDDEN
        return None

    def tournament(self, view: Tournament) -> OverlayTournament:
        alias = self._alias
        return OverlayTournament(
            name=view.name,
            format=view.format,
            status=view.status,
            round=view.round,
            rounds=view.rounds,
            paused=view.paused,
            standings=[
                OverlayEntrant(alias(each.player), each.name, each.place, each.points, each.active)
                for each in view.standings
            ],
            ties=[
                OverlayTie(
                    [player and alias(player) for player in tie.players],
                    tie.wins,
                    tie.winner and alias(tie.winner),
                )
                for tie in _current_ties(view)
                if tie.reason != "bye"
            ],
            podium=[replace(each, player=alias(each.player)) for each in view.podium],
        )

    def _race(self, race: RaceView) -> OverlayRace:
        alias, match = self._alias, race.match
        if match:
            score = [replace(each, player=alias(each.player)) for each in match.score]
            match = replace(match, score=score, winner=match.winner and alias(match.winner))
        return OverlayRace(
            game=race.game,
            kind=race.kind,
            status=race.status,
            round=race.round,
            time_limit=race.time_limit,
            ends_ms=race.ends_ms,
            last_call=race.last_call,
            house_rules=race.house_rules,
            first_to=race.first_to,
            match=match,
            boards=race.boards,
            open_boards=[alias(player) for player in race.open_boards],
            host=race.host and alias(race.host),
            missing=[replace(each, id=alias(each.id)) for each in race.missing],
            # The operator's reason for striking a result is free text, and may name a race.
            standings=[
                replace(each, player=alias(each.player), held=each.held_code)
                for each in race.standings
            ],
        )

    def _alias(self, player_id: str) -> str:
        if player_id not in self._aliases:
            alias = self._aliases[player_id] = f"p{len(self._aliases) + 1}"
            self._ids[alias] = player_id
        return self._aliases[player_id]


def featured_race(view: Tournament, shown: str | None) -> str | None:
    """Returns the code of the race to show: `shown` while it is played, or else the best seed's."""
    seeds = {each.player: each.seed or 0 for each in view.standings}

    def best_seed(tie: Tie) -> int:
        return min((seeds.get(player, 0) for player in tie.players if player), default=0)

    races: list[TournamentRace] = [each.race for each in view.schedule if each.race]
    races += [race for tie in sorted(_current_ties(view), key=best_seed) for race in tie.races]
    started = [race.code for race in races if race.state == "started"]
    waiting = [race.code for race in races if race.state == "lobby"]
    return shown if shown in started else next(iter(started + waiting), None)


def _current_ties(view: Tournament) -> list[Tie]:
    return [tie for each in view.schedule if each.number == view.round for tie in each.ties]
