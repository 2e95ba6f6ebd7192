"""Legal moves found by asking the engine about every move that a player could name."""

from samedeal_engine.actions import Draw, IllegalMove, Move
from samedeal_engine.moves import play, run_length


def candidates(rules, board, auto=False):
    yield Draw(auto)
    for source in rules.sources:
        if pile := board.piles[source]:
            yield Move(source, "f", 1, auto)
            yield Move(source, "c", 1, auto)
            for count in range(1, run_length(rules, pile) + 1):
                for target in rules.tableau_piles:
                    yield Move(source, target, count, auto)


def legal(rules, board, auto=False):
    """Each legal action, with the board that it leads to."""
    for action in candidates(rules, board, auto):
        try:
            yield action, play(rules, board, action)
        except IllegalMove:
            continue


def wander(rules, board, chance, length):
    """Up to `length` random legal actions, each with the board that it leads to."""
    for _ in range(length):
        options = list(legal(rules, board, auto=chance.random() < 0.5))
        if not options:
            return
        action, board = chance.choice(options)
        yield action, board
