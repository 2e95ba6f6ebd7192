"""Works each tournament out again from its stored results, without the server's own rules."""

from collections import Counter, defaultdict
from itertools import pairwise

from samedeal_client import Client
from samedeal_server.race.standings import FORFEIT
from tests.server.rooms.cluster.faults.bots import persist
from tests.server.rooms.cluster.faults.tournaments import FIRST_TO, LEAGUE_ROUNDS

_RESULTS = """
    SELECT code, made.round, slot, called, player_id, rank_key, place, created_at, ended_at
    FROM tournament_races AS made JOIN races ON races.id = made.race_id
    JOIN results ON results.race_id = races.id
    WHERE made.tournament_id = %s ORDER BY made.round, slot, made.number
"""
_STRAY_RACES = """
    SELECT code FROM races WHERE tournament_id = %s AND (
        status <> 'finished' OR NOT EXISTS (SELECT FROM tournament_races WHERE race_id = races.id)
    )
"""
_MAX_TIED_RACES = 3


async def check_cup(rig, cup):
    table = await persist(lambda: Client(rig.url).tournament(cup.id))
    if table.status != "finished":
        return [f"{cup}: it is {table.status}, in round {table.round}"]
    results, stray = await rig.sql(_RESULTS, cup.id), await rig.sql(_STRAY_RACES, cup.id)
    breaches = [f"race {row.code} is unfinished, or in no round" for row in stray]
    for each in (entries, one_at_a_time, league if cup.format == "league" else knockout):
        breaches += each(cup, table, results)
    return [f"{cup}: {breach}" for breach in breaches]


def entries(cup, table, _):
    if {row.player for row in table.standings} != {*cup.attending, cup.no_show} - {None}:
        yield "its table does not list the entries that were acknowledged"
    if any(final.standings != table.standings for final in cup.finals):
        yield "its table has changed since an entrant saw it finished"


def one_at_a_time(cup, _, results):
    for player in cup.attending:
        for earlier, later in pairwise(row for row in results if row.player_id == player):
            if later.created_at < earlier.ended_at:
                yield f"{player} was called to {later.code} while playing {earlier.code}"


def league(cup, table, results):
    points, places = Counter(), defaultdict(list)
    for number in range(1, LEAGUE_ROUNDS + 1):
        rows = [row for row in results if row.round == number]
        if len(codes := {row.code for row in rows}) != 1:
            yield f"round {number} has the races {sorted(codes)}"
        if missed := set(cup.attending) - {row.player_id for row in rows}:
            yield f"{sorted(missed)} came, but have no result in round {number}"
        placed = {row.player_id: row for row in rows if row.rank_key != FORFEIT}
        for player in (row.player for row in table.standings):
            row = placed.get(player)
            points[player] += row.called - row.place + 1 if row else 0
            places[player].append(row.place if row else FORFEIT)
    if points != Counter({row.player: row.points for row in table.standings}):
        yield f"its results give the points {dict(points)}, but its table is {table.standings}"
    keys = {player: (-points[player], sorted(own), own[::-1]) for player, own in places.items()}
    yield from _misplaced(table, keys)


def knockout(cup, table, results):
    by_seed = dict(sorted((row.seed, row.player) for row in table.standings))
    line, lost_in = [by_seed.get(seed) for seed in (1, 8, 4, 5, 2, 7, 3, 6)], {}
    for number in (1, 2, 3):
        ties, line = list(zip(line[::2], line[1::2], strict=True)), []
        for slot, pair in enumerate(ties):
            present = [each for each in by_seed.values() if each in pair and each != cup.no_show]
            rows = [row for row in results if (row.round, row.slot) == (number, slot)]
            if len(present) == 2:
                winner = _winner(rows, higher_seed=present[0])
            else:
                winner = None if rows else next(iter(present), pair[0])
            if winner is None or any(row.player_id not in pair for row in rows):
                yield f"tie {slot} of round {number}, between {pair}, has the results {rows}"
                return
            line.append(winner)
            lost_in |= {player: number for player in pair if player != winner}
    yield from _misplaced(table, {player: -lost_in.get(player, 4) for player in by_seed.values()})


def _winner(rows, higher_seed):
    """Returns None if the tie has too few races to decide it, or went on after that."""
    firsts = defaultdict(list)
    for row in rows:
        firsts[row.code] += [row.player_id] if row.place == 1 else []
    wins = Counter()
    for played, first in enumerate(firsts.values(), 1):
        wins[winner := first[0] if len(first) == 1 else None] += 1
        if wins[winner] == (FIRST_TO if winner else _MAX_TIED_RACES):
            return (winner or higher_seed) if played == len(firsts) else None
    return None


def _misplaced(table, keys):
    for row in table.standings:
        if row.place != (place := 1 + sum(key < keys[row.player] for key in keys.values())):
            yield f"{row.player} has place {row.place}, but the results give {place}"
