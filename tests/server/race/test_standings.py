from samedeal_server.race.standings import places, rank_key


def won(time_ms, moves):
    return rank_key(won=True, score=52, score_ms=time_ms, moves=moves)


def lost(score, score_ms, moves=1):
    return rank_key(won=False, score=score, score_ms=score_ms, moves=moves)


def test_the_order_is_time_then_moves_then_score_then_sooner_then_forfeit():
    day = 86_400_000
    best_first = [
        won(0, 5000),
        won(1, 60),
        won(1, 61),
        won(day, 5000),
        lost(103, day),
        lost(5, 0),
        lost(5, 1),
        lost(0, 0),
        lost(4, 0, moves=0),
    ]
    assert places(best_first) == list(range(1, 10))


def test_equals_share_a_place_and_moves_do_not_part_those_who_did_not_win():
    assert places([lost(3, 9, moves=80), lost(2, 1), lost(3, 9, moves=4)]) == [1, 3, 1]
