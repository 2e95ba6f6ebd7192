import msgspec

from samedeal_engine.deals import Deal
from samedeal_server.race.config import AssignedDeal, RaceConfig
from samedeal_server.race.messages import FromClient
from samedeal_server.race.race import Race
from samedeal_server.race.seat import Player, Seat
from tests.support.lines import first_score, winning_line

DEAL, LINE = winning_line("freecell")
FIRST_SCORE = first_score(LINE)


def solo_starting_at(start_ms):
    config = RaceConfig(game="freecell", host="north", seats=1, time_limit=60)
    race = Race(id=1, code="CODE", config=config, due_ms=0)
    race.seats["north"] = seat = Seat(0, Player("north", "North"))
    race.start(AssignedDeal(Deal(**DEAL)), start_ms)
    return race, seat


def play(race, seat, steps, now):
    race.advance(now)
    for step in steps:
        race.act(seat, msgspec.convert({**step, "seq": seat.moves + 1}, FromClient), now)


def test_reaching_ones_best_score_again_does_not_make_it_later():
    race, seat = solo_starting_at(1000)
    play(race, seat, LINE[:FIRST_SCORE], now=6000)
    play(race, seat, [{"type": "undo"}, LINE[FIRST_SCORE - 1]], now=9000)
    assert (seat.score, seat.score_ms) == (1, 5000)


def test_time_is_up_at_the_limit_and_not_before():
    race, _ = solo_starting_at(1000)
    race.advance(60_999)
    assert race.status == "running"
    race.advance(61_000)
    assert (race.status, race.elapsed_ms(99_000)) == ("finished", 60_000)


def test_resigning_in_the_countdown_is_a_forfeit_that_took_no_time():
    race, seat = solo_starting_at(3000)
    race.resign(seat, now=1000)
    assert (race.status, race.elapsed_ms(1000), seat.time_ms) == ("finished", 0, None)
