"""The timing of simulated players. The model of a person is an assumption, fitted to no data."""

from collections.abc import Sequence
from random import Random
from typing import Final

from samedeal_engine.actions import Action, Move
from samedeal_engine.board import Board
from samedeal_engine.rules import Rules
from samedeal_engine.solitaire import Solitaire
from samedeal_server.race.record import pack_entry

_HAND_SECONDS: Final = 0.2


def like_a_person(
    actions: Sequence[Action],
    chance: Random,
    seconds: float,
    *,
    rehearsed: bool = False,
    finish: bool = False,
) -> list[float]:
    """Returns the seconds before each action, which add up to about `seconds`.

    A person studies the deal, is quicker over routine moves and towards the end, and sometimes
    stops to think. How much differs from one person to the next. A rehearsal halves it all.
    """
    thought = 0.5 if rehearsed else 1.0
    decision, opening = 1 + thought * chance.uniform(0.3, 2.5), thought * chance.uniform(0.2, 2.0)
    noise, stops = chance.uniform(0.35, 0.8), thought * chance.uniform(0, 0.08)
    by_hand = len(actions)
    while finish and by_hand > 1 and _goes_home(actions[by_hand - 1]):
        by_hand -= 1
    weights = []
    for number, action in enumerate(actions[:by_hand]):
        weight = chance.lognormvariate(0, noise) * (1 + opening * (1 - number / by_hand))
        if isinstance(action, Move) and not _goes_home(action):
            weight *= decision
        if number == 0 or chance.random() < stops:
            weight *= 1 + thought * chance.uniform(1, 8)
        weights.append(weight)
    scale = max(seconds - _HAND_SECONDS * by_hand, 0) / sum(weights)
    return [_HAND_SECONDS + scale * each for each in weights] + [0.002] * (len(actions) - by_hand)


def scaled(weights: Sequence[float], seconds: float) -> list[float]:
    total = sum(weights)
    return [seconds * weight / total for weight in weights]


def record_of(
    rules: Rules, dealt: Board, actions: Sequence[Action], gaps: Sequence[float]
) -> bytes:
    game, record, at = Solitaire(rules, dealt), bytearray(), 0.0
    for action, gap in zip(actions, gaps, strict=True):
        game.apply(action)
        at += gap
        record += pack_entry(round(at * 1000), action, game.board.cards_home)
    return bytes(record)


def _goes_home(action: Action) -> bool:
    return isinstance(action, Move) and action.target.startswith("f")
