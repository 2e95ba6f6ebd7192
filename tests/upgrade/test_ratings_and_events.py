"""Ratings, events and series that were stored under the first schema."""

from datetime import timedelta

import pytest
from alembic import command
from sqlalchemy import MetaData, insert, select

from samedeal_server.db.schema import alembic_config, changing_schema, migrate
from samedeal_server.db.tables.rankings import rating_changes, ratings
from samedeal_server.features.audit.queries import Act, result_id
from samedeal_server.features.clubs import member_queries as members
from samedeal_server.features.clubs import queries as clubs
from samedeal_server.features.clubs.result_queries import event_results
from samedeal_server.features.moderation.actions import take_action
from samedeal_server.features.ratings.ladder_queries import rating_history, ratings_of
from samedeal_server.features.ratings.rules import Skill, after_race
from samedeal_server.mounted import HOOKS
from samedeal_server.rooms.store.races import load_races
from tests.support.clock import NOON

THEN = NOON.replace(tzinfo=None) - timedelta(days=1)
PLAYERS = ("north", "south", "west")


class FirstSchema:
    """Writes rows as the first release did."""

    def __init__(self, connection):
        self._connection, self._metadata = connection, MetaData()
        self._metadata.reflect(connection)
        for name in PLAYERS:
            self.add("players", id=name, name=name, name_key=name, created_at=THEN, seen_at=THEN)

    def add(self, table, **row):
        added = self._connection.execute(insert(self._metadata.tables[table]).values(row))
        return added.inserted_primary_key[0]

    def race(self, code, players, *, first_key=1, held=(), challenge_id=None):
        """`players` in the order in which they finished."""
        shared = {"game": "freecell", "ranked": True, "challenge_id": challenge_id}
        config = {"time_limit": 600, "round": 1, "against_ghost": False, "rated": not challenge_id}
        state = {"status": "finished", "sealed": False, "created_at": THEN}
        race_id = self.add("races", code=code, host_id=players[0], **shared, **config, **state)
        for seat, player in enumerate(players):
            own = {"race_id": race_id, "player_id": player}
            win = {"state": "won", "score": 52, "moves": 80, "time_ms": 60_000, "ended_at": THEN}
            place = {"seat": seat, "place": seat + 1, "rank_key": first_key + seat}
            self.add("seats", **own, number=seat, record=b"")
            reason = "too fast" if player in held else None
            self.add("results", **own, **shared, **win, **place, held=reason)
        return race_id

    def open_rematch(self, code, first_race_id):
        config = {"game": "freecell", "host_id": "west", "time_limit": 600, "round": 2}
        flags = {"against_ghost": False, "rated": False, "sealed": True, "ranked": True}
        state = {"series_id": first_race_id, "status": "lobby", "created_at": THEN}
        self.add("races", code=code, **config, **flags, **state)

    def rated_wins(self, codes, pair):
        skills = [Skill(), Skill()]
        for played, code in enumerate(codes):
            race = {"race_id": self.race(code, pair), "game": "freecell", "rated_at": THEN}
            before, skills = skills, after_race(skills, [1, 2])
            for player, opponent, old, new in zip(pair, pair[::-1], before, skills, strict=True):
                who = {"player_id": player, "opponent_id": opponent, "opponent_races": played}
                moved = {"mu_change": new.mu - old.mu, "change": new.rating - old.rating}
                self.add("rating_changes", **race, **who, **moved, rating=new.rating)
        for player, skill in zip(pair, skills, strict=True):
            level = {"mu": skill.mu, "sigma": skill.sigma, "rating": skill.rating}
            count = {"races": len(codes), "on_ladder": False}
            self.add("ratings", player_id=player, game="freecell", **level, **count)

    def finished_event(self, stayed):
        """Everyone played it, and only `stayed` are still in the club."""
        invitation = {"invitation": "ACDFHJKMNPQR", "approval": False}
        self.add(
            "clubs", id="club", name="Otters", organiser_id=stayed[0], created_at=THEN, **invitation
        )
        for player in stayed:
            self.add("members", club_id="club", player_id=player, admitted=True, since=THEN)
        game = {"game": "freecell"}
        deal_id = self.add("deals", **game, seed="0" * 32, grade="easy", line=b"", state="open")
        over = {"closes_at": THEN, "state": "archived"}
        challenge_id = self.add("challenges", **game, **over, deal_id=deal_id, par_ms=1)
        config = {"opens_at": THEN, "closes_at": THEN, "time_limit": 600, "points": [14, 10, 6]}
        self.add("club_events", id="cup", club_id="club", name="Cup", **config)
        self.add("event_deals", event_id="cup", number=1, **game, challenge_id=challenge_id)
        for key, player in enumerate(PLAYERS):
            self.race(f"CUP{key}", [player], first_key=key, challenge_id=challenge_id)


@pytest.fixture
def upgraded(database):
    with changing_schema(database) as connection:
        command.upgrade(alembic_config(connection), "0001")
        old = FirstSchema(connection)
        old.rated_wins(["AAAAAA", "CCCCCC", "DDDDDD", "FFFFFF"], ("north", "south"))
        old.open_rematch("JJJJJJ", old.race("HHHHHH", ("west", "south"), held=["south"]))
        old.finished_event(stayed=("north", "west"))
    migrate(database)
    return database


@pytest.fixture
def connection(upgraded):
    with upgraded.transaction(writes=True) as connection:
        yield connection


def strike(connection, code, player):
    take_action(connection, HOOKS, Act(None, NOON), "strike", "result", result_id(code, player))


def release(connection, code, player):
    take_action(connection, HOOKS, Act(None, NOON), "release", "result", result_id(code, player))


def test_striking_and_releasing_an_old_win_changes_nothing(connection):
    def stored():
        tables = (ratings, rating_changes)
        return [connection.execute(select(t).order_by(*t.primary_key)).all() for t in tables]

    before = stored()
    for _ in range(3):
        strike(connection, "AAAAAA", "north")
        assert ratings_of(connection, "north")["freecell"].rating == 1725 - 79
        release(connection, "AAAAAA", "north")
        assert ratings_of(connection, "north")["freecell"].rating == 1725
    assert stored() == before


@pytest.mark.parametrize("judge", [strike, release])
def test_a_race_that_a_held_loser_voided_counts_once_the_operator_judges_it(connection, judge):
    assert ratings_of(connection, "west") == {}
    judge(connection, "HHHHHH", "south")
    [change] = rating_history(connection, "west", "freecell", None, 10).changes
    assert (change.code, change.change > 0) == ("HHHHHH", True)


def test_an_old_table_reads_the_same_and_is_final_from_then_on(upgraded):
    def table():
        with upgraded.transaction(writes=False) as connection:
            entries = event_results(connection, "cup", "north", NOON).entries
        return [(entry.player, entry.points) for entry in entries]

    assert table() == [("north", 14), ("west", 10)]
    with upgraded.transaction(writes=True) as connection:
        clubs.join(connection, "ACDFHJKMNPQR", "south", NOON)
        members.remove_member(connection, "club", "west", "west", NOON)
    assert table() == [("north", 14), ("west", 10)]


def test_a_rematch_that_was_open_keeps_seats_for_the_last_rounds_players(connection):
    (lobby,) = load_races(connection, ["JJJJJJ"])
    assert [player.id for player in lobby.missing()] == ["south", "west"]
    assert (lobby.series.host, lobby.series.finished_rounds) == ("west", 1)
