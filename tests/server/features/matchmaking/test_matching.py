import random
from itertools import combinations
from statistics import correlation

from samedeal_server.features.matchmaking.rules import Candidate, Entry, matches, pairs
from samedeal_server.features.ratings.rules import Skill, after_race


def paired(*seekers, may_meet=lambda *_: True):
    return [a.player + b.player for a, b in pairs([Candidate(*s) for s in seekers], may_meet)]


def test_the_reach_widens_with_the_wait():
    assert paired(("a", 1500, 0), ("b", 1651, 0)) == []
    assert paired(("a", 1500, 0), ("b", 1700, 1)) == ["ba"]


def test_several_queues_give_each_player_one_match_and_leave_no_possible_pair():
    rng = random.Random(1)
    for _ in range(200):
        entries = {
            name: Entry(
                name, dict.fromkeys(rng.sample("wxyz", rng.randint(1, 3)), 1500), rng.random()
            )
            for name in "abcdefg"
        }
        found = list(matches(entries.values(), lambda *pair: set(pair) != {"a", "b"}))
        for game, pair in found:
            assert set(pair) != {"a", "b"}
            assert all(game in entries.pop(name).ratings for name in pair)
        for one, other in combinations(entries.values(), 2):
            assert one.ratings.keys().isdisjoint(other.ratings) or one.player + other.player == "ab"


def test_the_longest_wait_gets_its_first_choice_of_game():
    entries = [Entry("a", {"x": 1500, "y": 1500}, 1), Entry("b", {"y": 1500, "x": 1500}, 2)]
    assert list(matches(entries, lambda *_: True)) == [("y", ("b", "a"))]


def test_the_longest_wait_chooses_the_nearest_rating():
    assert paired(("a", 1500, 1), ("b", 1510, 2), ("c", 1600, 9), ("d", 1400, 0)) == ["cb", "ad"]


def test_those_who_may_not_meet_take_the_next_nearest():
    seekers = ("a", 1500, 2), ("b", 1500, 1), ("c", 1600, 0)
    assert paired(*seekers, may_meet=lambda *pair: set(pair) != {"a", "b"}) == ["ac"]


def test_a_tie_between_new_players_changes_neither_rating():
    assert [skill.rating for skill in after_race([Skill(), Skill()], [1, 1])] == [1500, 1500]


def test_a_tie_moves_unequal_ratings_towards_each_other_in_either_order():
    strong, weak = Skill(30, 5), Skill(22, 8)
    fallen, risen = after_race([strong, weak], [1, 1])
    assert weak.rating < risen.rating < fallen.rating < strong.rating
    assert after_race([weak, strong], [1, 1]) == [risen, fallen]


def test_the_ladder_recovers_known_skills():
    """200 players, whose form on the day varies as much as their skills do, race 40 rounds."""
    chance = random.Random(1)
    true_skill = {str(n): chance.gauss(0, 1) for n in range(200)}
    skills = dict.fromkeys(true_skill, Skill())
    for _ in range(40):
        online = chance.sample(sorted(skills), 150)
        seekers = [Candidate(id_, skills[id_].rating, chance.uniform(0, 10)) for id_ in online]
        for pair in pairs(seekers, lambda *_: True):
            ids = sorted(
                (s.player for s in pair), key=lambda id_: -chance.gauss(true_skill[id_], 1)
            )
            skills |= zip(ids, after_race([skills[id_] for id_ in ids], [1, 2]), strict=True)
    recovered = correlation(list(true_skill.values()), [skill.rating for skill in skills.values()])
    print(f"correlation {recovered:.2f}")
    assert recovered > 0.9
