"""Endgames small enough to decide by trying every legal move, with no pruning at all."""

from dataclasses import replace

from samedeal_engine.board import Board, is_won
from samedeal_engine.cards import FACE_DOWN, KING, turned_over
from samedeal_engine.rules import FOUNDATIONS
from tests.engine.random_play import legal


def cramped(rules):
    """The same game with less room, so that a few cards are enough to lose it."""
    piles = 2 if rules.empty_pile == "any" else 3
    return replace(rules, tableau=(0,) * piles, cells=min(rules.cells, 2))


def endgame(rules, chance):
    piles, cards = dict.fromkeys(rules.piles, b""), []
    for suit, name in enumerate(FOUNDATIONS):
        whole = bytes(range(suit, 4 * KING, 4)) * rules.decks
        home = len(whole) - chance.randint(2, 5 if rules.draw else 7)
        piles[name] = whole[:home]
        cards += whole[home:]
    chance.shuffle(cards)

    places = [*rules.tableau_piles * 2]
    if rules.draw:
        places += ["waste", "waste", "stock", "stock"]
    if rules.reserve:
        places.append("reserve")
    for card in cards:
        name = chance.choice(places)
        if piles[name] and name in rules.tableau_piles and rules.draw and chance.random() < 0.5:
            piles[name] = piles[name][:-1] + turned_over(piles[name][-1:])
        piles[name] += bytes([card | FACE_DOWN if name == "stock" else card])
    return Board(piles, chance.randint(0, rules.redeals or 0))


def can_be_won(rules, start):
    def key(board):
        groups = (rules.tableau_piles, rules.cell_piles)
        alike = [pile for names in groups for pile in sorted(board.piles[name] for name in names)]
        others = [board.piles.get(name) for name in ("reserve", "waste", "stock")]
        return (*alike, *others, rules.redeals and board.redeals_used)

    waiting, seen = [start], {key(start)}
    while waiting:
        options = [board for _, board in legal(rules, waiting.pop())]
        for board in sorted(options, key=lambda board: board.cards_home):
            if is_won(rules, board):
                return True
            if key(board) not in seen:
                seen.add(key(board))
                waiting.append(board)
    return False
