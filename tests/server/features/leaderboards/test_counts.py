"""Random histories, stored as the journal and the operator store them, against a plain recount."""

import itertools
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, date, datetime, timedelta
from functools import partial

import pytest
from sqlalchemy import event, insert, literal, select, text, union_all, update

from samedeal_server.common.errors import ApiError
from samedeal_server.db.database import Database
from samedeal_server.db.tables.players import players
from samedeal_server.db.tables.races import challenges, deals, races, results, seats
from samedeal_server.features.accounts.queries import claim, delete_player
from samedeal_server.features.daily.calendar_queries import calendar
from samedeal_server.features.daily.page_queries import PagesWanted, daily_pages
from samedeal_server.features.leaderboards.filters import BoardFilter
from samedeal_server.features.leaderboards.queries import day_board, period_board
from samedeal_server.features.leaderboards.ranking import Window
from samedeal_server.features.leaderboards.rules import BEST_LOSS, bucket_keys
from samedeal_server.features.moderation.player_queries import set_banned
from samedeal_server.features.ratings import rules as rating_rules
from samedeal_server.features.ratings.ladder_queries import ladder
from samedeal_server.mounted import HOOKS
from samedeal_server.race.config import Challenge, RaceConfig
from samedeal_server.race.events import GameEnded, RaceFinished
from samedeal_server.race.seat import Player
from samedeal_server.race.standings import FORFEIT, Standing, rank_key
from samedeal_server.rooms.store.events import store_events
from samedeal_server.rooms.store.result_hooks import ResultsRevised
from samedeal_server.rooms.store.results import lock_result
from tests.support.features.counts import assert_equal_to_recount

GAMES = ("freecell", "munger")
DAYS = [date(2030, 5, 29) + timedelta(days=number) for number in range(6)]  # Two weeks and months
NOW = datetime(2030, 6, 3, 12, tzinfo=UTC)
PLAYERS = [f"player{number:02}" for number in range(12)]


class Site:
    def __init__(self, database):
        self.database, self._numbers, self._dailies = database, itertools.count(1000), {}
        with database.transaction(writes=True) as connection:
            connection.execute(text("DELETE FROM challenges"))
            joined = insert(players).values(created_at=NOW, seen_at=NOW)
            connection.execute(joined, [{"id": p, "name": p, "name_key": p} for p in PLAYERS])
            for game, day in itertools.product(GAMES, DAYS):
                id_ = self._dailies[game, day] = next(self._numbers)
                row = {"id": id_, "game": game, "state": "open"}
                connection.execute(insert(deals).values(**row, seed="", grade="easy", line=b""))
                daily = {"day": day, "deal_id": id_, "par_ms": 1, "closes_at": NOW}
                connection.execute(insert(challenges), row | daily)

    def play(self, connection, pick, game, day, *seated, run_hooks=HOOKS.run):
        events = self.start(connection, pick, game, day, *seated)
        store_events(connection, events, NOW, run_hooks)
        return events[0].race_id

    def start(self, connection, pick, game, day, *seated):
        """Returns the events that end a daily, or a rated race if there is no day.

        Ties and full buckets are common.
        """
        id_, daily = next(self._numbers), self._dailies.get((game, day))
        kind, challenge = ("daily", Challenge(daily, day, NOW, 1)) if day else ("quick_match", None)
        terms = {"kind": kind, "game": game, "time_limit": 60}
        config = RaceConfig(**terms, host=seated[0], seats=len(seated), challenge=challenge)
        race = {"id": id_, "code": str(id_), "host_id": seated[0], "challenge_id": daily, **terms}
        fixed = {"round": 1, "status": "started", "sealed": False, "ranked": True}
        connection.execute(insert(races), race | fixed | {"created_at": NOW})
        events = []
        for seat, player in enumerate(seated):
            taken = {"race_id": id_, "number": seat, "player_id": player, "record": b""}
            connection.execute(insert(seats), taken)
            won, moves = (True, 99) if pick.random() < 0.7 else (False, pick.choice((0, 9)))
            ms, score = 60_000 + 300 * pick.randrange(9), 52 if won else pick.randrange(2)
            key = rank_key(won=won, score=score, score_ms=ms, moves=moves)
            state, points = "won" if won else "resigned", won * (700 + 5 * pick.randrange(6))
            standing = Standing(player, player, state, None, score, moves, ms, None)
            events.append(GameEnded(id_, seat, config, standing, key, True, points, None))
        events.append(RaceFinished(id_, {n: n + 1 for n in range(len(seated))}, 0, config))
        return events

    def revise(self, connection, pick):
        """Strikes, releases, bans, unbans, claims or deletes."""
        player, roll = pick.choice(PLAYERS), pick.random()
        own = connection.execute(select(results).filter_by(player_id=player).order_by("id")).all()
        if roll < 0.55 and own:
            result = pick.choice(own)
            lock_result(connection, result)
            hold = None if result.held_code == "struck" else "struck"
            connection.execute(update(results).filter_by(id=result.id).values(held_code=hold))
            in_challenge = result.challenge_id is not None
            HOOKS.run(connection, ResultsRevised(player, result.race_id, in_challenge, NOW))
        elif roll < 0.75:
            set_banned(connection, HOOKS, player, NOW, banned=pick.random() < 0.4)
        elif roll < 0.96:
            with suppress(ApiError):  # The name is claimed already.
                claim(connection, Player(player, player), "", NOW, HOOKS)
        else:
            delete_player(connection, player, None, NOW, HOOKS)


@pytest.fixture
def site(database_url, monkeypatch):
    monkeypatch.setattr(rating_rules, "PROVISIONAL_RACES", 1)
    monkeypatch.setattr(rating_rules, "LADDER_OPPONENTS", 0)
    with closing(Database(database_url)) as database:
        yield Site(database)


def boards(connection):
    """Yields each board's reader, and its players' keys, of which the lowest is the best."""
    counted = connection.execute(
        select(results, challenges.c.day).join(challenges).where(results.c.held_code.is_(None))
    ).all()
    for game, day in itertools.product(GAMES, DAYS[::2]):
        keys = {r.player_id: r.rank_key for r in counted if (r.game, r.day) == (game, day)}
        yield (day_board, game, day), {"now": NOW}, keys
    for game, (period, days) in itertools.product(
        ("freecell", "overall"), {"week": DAYS[:5], "month": DAYS[:3], "all": DAYS}.items()
    ):
        keys = {}
        for r in counted:
            if r.day in days and game in (r.game, "overall"):
                keys[r.player_id] = keys.get(r.player_id, 0) - r.points
        yield (period_board, game, period, DAYS[0]), {"now": NOW}, keys
    rated = "SELECT id, -rating FROM ratings JOIN players ON id = player_id WHERE races > 0 AND "
    rated += "game = 'freecell' AND banned_at IS NULL AND name_key IS NOT NULL"
    yield (ladder, "freecell"), {}, dict(connection.execute(text(rated)).all())


def read_page(database, query, which, options, board_filter, window, viewer=None):
    asked = {"window": window, "viewer": viewer, "board_filter": board_filter, **options}
    with database.transaction(writes=False) as connection:
        return query(connection, *which, **asked)


def check_pages(database, pick):
    with database.transaction(writes=False) as connection:
        expected = list(boards(connection))
        claimed = set(connection.scalars(text("SELECT player_id FROM accounts")))
    for (query, *which), options, everyone in expected:
        only_claimed, circle = pick.random() < 0.4, pick.choice((None, pick.sample(PLAYERS, 7)))
        listed = circle and union_all(*(select(literal(player)) for player in circle))
        keys = {
            player: key
            for player, key in everyone.items()
            if player in (circle or PLAYERS) and (player in claimed or not only_claimed)
        }
        places = {p: 1 + sum(other < key for other in keys.values()) for p, key in keys.items()}

        read = partial(
            read_page, database, query, which, options, BoardFilter(only_claimed, listed)
        )
        whole = read(Window(100)).entries
        assert {entry.player: entry.place for entry in whole} == places
        assert [entry.place for entry in whole] == sorted(places.values())
        offset, viewer = pick.randrange(len(whole) + 1), pick.choice(PLAYERS)
        page = read(Window(3, offset), viewer)
        assert (page.total, page.entries) == (len(whole), whole[offset : offset + 3])
        assert (page.you and page.you.place) == places.get(viewer)
        if page.entries:
            around = read(Window(1, around=page.entries[0].player))
            assert (around.offset, around.entries) == (offset, page.entries[:1])


def check_streaks(database):
    for player in PLAYERS:
        with database.transaction(writes=False) as connection:
            shown = {
                s.game: (s.current, s.best) for s in calendar(connection, None, player, NOW).streaks
            }
            own = select(results, challenges.c.day).join(challenges)
            played = connection.execute(own.where(results.c.player_id == player)).all()
        for name in (*GAMES, "overall"):
            counted = [r for r in played if name in (r.game, "overall")]
            won = {r.day for r in counted if r.state == "won" and not r.held_code}
            marks = "".join("w" if day in won else " " for day in DAYS)
            if name == "overall" or DAYS[-1] not in {r.day for r in counted}:
                marks = marks.removesuffix(" ")  # Today can still be won.
            runs = [len(run) for run in marks.split(" ")]
            assert shown[name] == (runs[-1], max(runs)), (player, name)


def check_home_pages(database):
    """Reads one batch, in which nobody and one player each ask twice."""
    viewers = [None, *(Player(id_, id_) for id_ in (*PLAYERS, PLAYERS[0])), None]
    batch = [PagesWanted(GAMES, viewer, NOW, "Site") for viewer in viewers]
    with database.transaction(writes=False) as connection:
        alone = [daily_pages(connection, [wanted])[0] for wanted in batch]
        statements = []
        event.listen(connection, "before_execute", lambda _, sql, *__: statements.append(sql))
        assert daily_pages(connection, batch) == alone
    assert len(statements) == 3
    for viewer, pages in zip(viewers, alone, strict=True):
        for page in pages:
            asked = (page.game, None), {"now": NOW}, BoardFilter(), Window(1), viewer and viewer.id
            board = read_page(database, day_board, *asked)
            standing = page.attempt and page.attempt.standing
            assert page.players == board.total
            assert (standing and standing.place) == (board.you and board.you.place)


def test_counts_pages_and_streaks_equal_a_recount_after_any_history(site):
    pick, missed = random.Random(1), []
    attempts = list(itertools.product(GAMES, DAYS, PLAYERS))
    for step, attempt in enumerate(pick.sample(attempts, 120), 1):  # Days come in any order.
        with site.database.transaction(writes=True) as connection:
            if pick.random() < 0.1:
                race_id = site.play(connection, pick, *attempt, run_hooks=lambda *_: None)
                missed.append(ResultsRevised(attempt[2], race_id, True, NOW))
            else:
                site.play(connection, pick, *attempt)
            if pick.random() < 0.2:
                site.play(connection, pick, "freecell", None, *pick.sample(PLAYERS, 2))
            if pick.random() < 0.4:
                site.revise(connection, pick)
            if step % 10 == 0:
                while missed:
                    HOOKS.run(connection, missed.pop())
                assert_equal_to_recount(connection)
        if step % 60 == 0:
            check_pages(site.database, pick)
            check_streaks(site.database)
            check_home_pages(site.database)


def test_results_in_one_commit_are_stored_as_they_would_be_one_by_one(site):
    def contents(connection):
        assert_equal_to_recount(connection)
        return {
            table: sorted(connection.execute(text(f"SELECT {columns} FROM {table}")))
            for table, columns in {
                "results": "race_id, seat, place, held_code",
                "examinations": "player_id",
                "totals": "*",
                "daily_runs": "*",
                "ratings": "*",
                "rating_changes": "race_id, player_id, opponent_races, mu_change, rating",
            }.items()
        }

    pick = random.Random(2)
    attempts = pick.sample(list(itertools.product(GAMES, DAYS, PLAYERS[:4])), 36)
    attempts += [(pick.choice(GAMES), None, *pick.sample(PLAYERS[:4], 2)) for _ in range(12)]
    pick.shuffle(attempts)
    with site.database.transaction(writes=True) as connection:
        claim(connection, Player(PLAYERS[0], PLAYERS[0]), "", NOW, HOOKS)
        set_banned(connection, HOOKS, PLAYERS[1], NOW, banned=True)
        ended = [site.start(connection, pick, *attempt) for attempt in attempts]
        with connection.begin_nested() as one_by_one:
            for events in ended:
                store_events(connection, events, NOW, HOOKS.run)
            expected = contents(connection)
            one_by_one.rollback()
        for commit in (ended[:20], ended[20:]):
            store_events(connection, list(itertools.chain(*commit)), NOW, HOOKS.run)
        assert contents(connection) == expected
    assert all(expected.values())


@pytest.mark.databases("postgresql")
def test_a_result_never_waits_for_another_nodes_result_in_the_same_buckets(site):
    transaction = site.database.transaction
    with transaction(writes=True) as first, transaction(writes=True) as second:
        second.execute(text("SET LOCAL lock_timeout = '2s'"))
        for day, nodes in zip(DAYS, [(first, second), (second, first)], strict=False):
            for connection in nodes:
                player = PLAYERS[connection is first]
                site.play(connection, random.Random(1), "freecell", day, player)
    with transaction(writes=True) as connection:
        assert_equal_to_recount(connection)


@pytest.mark.databases("postgresql")
def test_nodes_and_an_operator_who_write_at_once_lose_no_count(site):
    def node(game):
        pick = random.Random(game)
        for day, player in itertools.product(DAYS, PLAYERS[:8]):  # Both have the same players.
            with site.database.transaction(writes=True) as connection:
                site.play(connection, pick, game, day, player)

    def operator(seed):
        pick = random.Random(seed)
        for _ in range(30):
            with site.database.transaction(writes=True) as connection:
                site.revise(connection, pick)

    with ThreadPoolExecutor(4) as threads:
        for _ in itertools.chain(threads.map(node, GAMES), threads.map(operator, range(2))):
            pass
    with site.database.transaction(writes=True) as connection:
        assert_equal_to_recount(connection)
    check_pages(site.database, random.Random(1))


def test_buckets_cover_every_key_once_and_keep_wins_apart():
    pick = random.Random(1)
    anywhere = [int(2 ** pick.uniform(0, 40)) for _ in range(500)]
    losses = [pick.randrange(BEST_LOSS, BEST_LOSS + (105 << 27)) for _ in range(100)]
    for key in (*range(-300, 300), *anywhere, *losses, FORFEIT):
        keys = bucket_keys(key)
        assert key in keys
        assert bucket_keys(keys[0]) == bucket_keys(keys[-1]) == keys
    assert bucket_keys(BEST_LOSS).start == BEST_LOSS
