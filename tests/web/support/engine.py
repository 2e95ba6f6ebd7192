"""Lends the server's engine to the Node tests, through `engine.js`.

Each line of standard input is a JSON array of a method of `Engine` and its arguments. The result
goes to standard output as one line of JSON.
"""

import random
import sys
from collections import Counter
from dataclasses import asdict

import msgspec

from samedeal_engine.actions import Action, Draw, IllegalMove, Move, Restart, Undo
from samedeal_engine.board import redeals_left
from samedeal_engine.cards import FACE_DOWN
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.guide import how_to_play
from samedeal_engine.moves import play
from samedeal_engine.rules import GAMES
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.view import diff, view
from tests.browser.support.wins import win_of
from tests.engine import drawing


class Engine:
    """Plays the server's side of one game at a time, and makes up seeded actions for it."""

    def games(self):
        return {
            game: asdict(rules)
            | {"cards": rules.cards, "piles": rules.piles, "how_to_play": how_to_play(rules)}
            for game, rules in GAMES.items()
        }

    def win(self, game):
        return win_of(game)

    def deal(self, game, deal, seed=0):
        self._rules, self._seq, self._random = GAMES[game], 0, random.Random(seed)
        self._game = Solitaire(self._rules, lay_out(self._rules, Deal(**deal)))
        return self.state()

    def set_up(self, game, position):
        """Begins at a position in the text of `drawing.py`, which must hold every card."""
        self._rules, self._seq = GAMES[game], 0
        start = drawing.board(self._rules, position)
        cards = Counter(card & ~FACE_DOWN for pile in start.piles.values() for card in pile)
        assert cards == dict.fromkeys(range(52), self._rules.decks)
        self._game = Solitaire(self._rules, start)
        return self.state()

    def state(self):
        """Returns the fields of a snapshot that describe the game, and the score."""
        board = self._game.board
        return {
            "board": view(board),
            "seq": self._seq,
            "redeals_left": redeals_left(self._rules, board),
            "can_undo": self._game.can_undo,
            "score": board.cards_home,
        }

    def play(self, frame):
        return self._step(msgspec.convert(frame, Action))

    def wander(self):
        """Returns 300 steps, of which every other one is likely to be refused."""
        makers = [self._any_action, self.likely_action] * 150
        return [self._step(make()) for make in makers]

    def win_with_detours(self):
        """Returns the steps of a win, with six random tries before each, undone if they work."""
        steps = []
        for action in win_of(self._rules.id).actions:
            for _ in range(6):
                steps.append(self._step(self._any_action()))
                if steps[-1]["answer"]["type"] == "diff":
                    steps.append(self._step(Undo()))
            steps.append(self._step(action))
        return steps

    def likely_action(self):
        rng = self._random
        if rng.random() < 0.2:
            return Undo() if rng.random() < 0.95 else Restart()
        for _ in range(0 if self._rules.draw and rng.random() < 0.6 else 300):
            move = self._any_action()
            try:
                play(self._rules, self._game.board, move)
            except IllegalMove:
                continue
            return move
        return Draw(auto=rng.random() < 0.5)

    def chance(self, probability):
        return self._random.random() < probability

    def randint(self, low, high):
        return self._random.randint(low, high)

    def _any_action(self):
        rng, piles = self._random, [*self._rules.piles, "f", "c", "t11"]
        count = rng.choice([None, None, None, 1, 1, 2, 3, 5, 0, 30])
        return Move(rng.choice(piles), rng.choice(piles), count, auto=rng.random() < 0.5)

    def _step(self, action):
        """Plays an action, and returns it with the server's answer and the state after it."""
        before = self._game.board
        try:
            self._game.apply(action)
        except IllegalMove as refusal:
            answer = {"type": "refused", "code": "illegal_move", "message": str(refusal)}
            return {"action": action, "answer": answer, "state": self.state()}
        self._seq += 1
        state = self.state()
        answer = state | {"type": "diff", "changes": diff(before, self._game.board)}
        del answer["board"]
        return {"action": action, "answer": answer, "state": state}


if __name__ == "__main__":
    engine = Engine()
    for line in sys.stdin:
        method, *arguments = msgspec.json.decode(line)
        print(msgspec.json.encode(getattr(engine, method)(*arguments)).decode(), flush=True)
