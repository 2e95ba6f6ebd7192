"""Compares what the bots saw with what is stored. Each check yields a sentence for each breach."""

from collections import Counter, defaultdict
from hashlib import sha256
from itertools import pairwise

import msgspec

from samedeal_engine.actions import IllegalMove
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.rules import GAMES
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.view import view
from samedeal_server.features.ratings.rules import Skill
from samedeal_server.race.record import unpack_record

_SEATS = """
    SELECT code, seats.player_id, races.game, seed, record, results.state, results.moves
    FROM seats JOIN races ON races.id = seats.race_id JOIN deals ON deals.id = deal_id
    LEFT JOIN results ON results.race_id = seats.race_id AND seat = number
"""
_MUST_FIND_NOTHING = {
    "a race has not finished": "SELECT code FROM races WHERE status = 'started'",
    "a player has not exactly one placed result": """
        SELECT code, seats.player_id FROM races JOIN seats ON seats.race_id = races.id
        LEFT JOIN results ON results.race_id = races.id AND results.player_id = seats.player_id
        WHERE status = 'finished' GROUP BY 1, 2 HAVING count(place) <> 1""",
    # A match that both give up without a move rates nobody.
    "a player has the wrong number of rating changes for a race": """
        SELECT code, results.player_id FROM results JOIN races ON races.id = results.race_id
        WHERE status = 'finished' AND (
            SELECT count(*) FROM rating_changes AS changes
            WHERE changes.race_id = races.id AND changes.player_id = results.player_id
        ) <> (
            kind = 'quick_match'
            AND EXISTS (SELECT FROM results WHERE race_id = races.id AND moves > 0)
        )::int
        """,
    "a rating is not the sum of its changes": f"""
        SELECT player_id FROM ratings FULL JOIN (
            SELECT player_id, game, count(*), sum(change) FROM rating_changes GROUP BY 1, 2
        ) AS changes USING (player_id, game)
        WHERE (races, rating) IS DISTINCT FROM (count, {Skill().rating} + sum)""",
    "a daily is counted more than once": """
        SELECT player_id FROM totals WHERE game <> 'overall' AND played <> 1""",
    "an overall total is not the sum of the games'": """
        SELECT player_id FROM totals WHERE period <> 'day' GROUP BY player_id, period, start
        HAVING sum(CASE game WHEN 'overall' THEN -played ELSE played END) <> 0""",
    "a fresh deal was stored with two races or dailies": """
        SELECT deal_id FROM (
            SELECT deal_id FROM races WHERE ranked AND challenge_id IS NULL AND status <> 'lobby'
            UNION ALL SELECT deal_id FROM challenges
        ) AS dealt GROUP BY 1 HAVING count(*) > 1""",
}


async def stored_seats(rig):
    return {(row.code, row.player_id): row for row in await rig.sql(_SEATS)}


async def check(rig, games):
    seats, breaches = await stored_seats(rig), list(fresh_deals(games))
    for game in games:
        seat = seats.get((game.code, game.player))
        if seat is None or seat.state is None:  # and so its journal may still be in the log
            breaches.append(f"{game}: no result is stored")
            continue
        for each in (actions, boards, answers, result):
            breaches += [f"{game}: {breach}" for breach in each(game, seat)]
    for breach, query in _MUST_FIND_NOTHING.items():
        breaches += [f"{breach}: {tuple(row)}" for row in await rig.sql(query)]
    for node in rig.nodes:
        if "Traceback" in (log := node.server.output):
            breaches.append(f"a node logged this:\n{log[log.index('Traceback') :][:4000]}")
    return breaches


def actions(game, seat):
    """A bot stays until all is answered, so its journal is just what was acknowledged."""
    entries = list(unpack_record(seat.record))
    stored = [(seq, msgspec.to_builtins(entry.action)) for seq, entry in enumerate(entries, 1)]
    acknowledged = [(sent.seq, msgspec.to_builtins(sent.action)) for sent in game.acknowledged]
    if stored != acknowledged:
        yield f"the {len(stored)} stored actions are not the {len(acknowledged)} acknowledged"
    if any(later.at_ms < earlier.at_ms for earlier, later in pairwise(entries)):
        yield "the journal's times run backwards"


def boards(game, seat):
    if sha256(f"{seat.game}:{seat.seed}".encode()).hexdigest() != game.commitment:
        yield "the stored deal is not the one that was promised"
    rules = GAMES[seat.game]
    solitaire = Solitaire(rules, lay_out(rules, Deal(seed=seat.seed)))
    replayed = {0: view(solitaire.board)}
    for seq, entry in enumerate(unpack_record(seat.record), 1):
        try:
            solitaire.apply(entry.action)
        except IllegalMove:
            yield f"stored action {seq} is illegal"
            break
        replayed[seq] = view(solitaire.board)
    if wrong := [sight.seq for sight in game.sights if replayed.get(sight.seq) != sight.board]:
        yield f"the journal does not replay to the board seen at seq {wrong[0]}"


def answers(game, _):
    for earlier, later in pairwise(game.sights):
        if later.seq < earlier.seq:
            yield f"the game went back from seq {earlier.seq} to {later.seq}"
    refusals = Counter(sent.refusal.code for sent in game.sent if sent.refusal)
    for code in refusals.keys() - {"not_playing", "dropped"}:  # time may run out
        yield f"a legal action was refused with {code}"


def result(game, seat):
    told = game.ending.state if game.ending else "timed_out", len(game.acknowledged)
    if (seat.state, seat.moves) != told:
        yield f"the result is {seat.state, seat.moves}, not {told}"


def fresh_deals(games):
    codes = defaultdict(set)
    for game in games:
        if game.is_fresh:
            codes[game.commitment].add(game.code)
    for shared in codes.values():
        if len(shared) > 1:
            yield f"one fresh deal was played in races {sorted(shared)}"
