"""The score of a match, which is a series that ends when one player has `first_to` wins."""

from collections.abc import Iterable, Sequence
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from samedeal_server.race.seat import Player
from samedeal_server.race.standings import winning_key

FORFEIT_MS: Final = 2 * 60 * 1000
"""A player may keep the others waiting this long, between races or offline in one."""


class MatchEntry(Struct, frozen=True):
    player: str
    name: str
    wins: int
    bot_account: bool = False


class Match(Struct, frozen=True):
    score: list[MatchEntry] = []
    """The player with the most wins comes first."""
    winner: str | None = None
    by_forfeit: bool = False

    def including(self, players: Iterable[Player]) -> "Match":
        """Returns the match with an entry for each of these players, under their current name."""
        entries = {entry.player: entry for entry in self.score}
        for player in players:
            wins = entries[player.id].wins if player.id in entries else 0
            entries[player.id] = MatchEntry(player.id, player.name, wins, player.bot_account)
        return replace(self, score=list(entries.values()))

    def renaming(self, player: Player) -> "Match":
        return self.including(player for entry in self.score if entry.player == player.id)

    def after_race(self, rank_keys: Sequence[tuple[Player, int]], first_to: int) -> "Match":
        """Counts a race, which is a win for a player who is alone in first place."""
        best = winning_key([key for _, key in rank_keys])
        won_by = next((player.id for player, key in rank_keys if key == best), None)
        score = [
            replace(entry, wins=entry.wins + (entry.player == won_by))
            for entry in self.including(player for player, _ in rank_keys).score
        ]
        score.sort(key=lambda entry: -entry.wins)
        return Match(score, score[0].player if score[0].wins >= first_to else None)

    def forfeited_to(self, player_id: str) -> "Match":
        return replace(self, winner=player_id, by_forfeit=True)
