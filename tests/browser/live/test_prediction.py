"""The browser's rules and prediction against the server's engine, over seeded games."""

import random
from collections import deque

import msgspec
import pytest
import pytest_asyncio

from samedeal_engine.actions import Action, Draw, IllegalMove, Move, Restart, Undo
from samedeal_engine.board import redeals_left
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.moves import play
from samedeal_engine.rules import GAMES
from samedeal_engine.solitaire import Solitaire
from samedeal_engine.view import diff, view
from tests.browser.support.table import win_of

# Runs calls on one Prediction, and reports each result with the board after it.
LOAD = """async (id) => {
    const { Prediction } = await import("/static/live/prediction.js");
    const { games } = await (await fetch("/api/games")).json();
    const game = games.find((each) => each.id === id);
    let prediction;
    window.run = (calls) => JSON.stringify(JSON.parse(calls).map(([method, ...values]) => {
        if (method === "deal") prediction = new Prediction(game, ...values);
        return [prediction[method]?.(...values) ?? null, prediction.board];
    }));
}"""


class Engine:
    """The server's side of one game."""

    def __init__(self, game, deal):
        self.rules = GAMES[game]
        self.game = Solitaire(self.rules, lay_out(self.rules, deal))
        self.seq = 0

    @property
    def view(self):
        return view(self.game.board)

    def news(self):
        redeals = redeals_left(self.rules, self.game.board)
        return {"seq": self.seq, "redeals_left": redeals, "can_undo": self.game.can_undo}

    def answer(self, action):
        """A diff, or the words of the refusal."""
        before = self.game.board
        try:
            self.game.apply(action)
        except IllegalMove as refusal:
            return str(refusal)
        self.seq += 1
        return self.news() | {"changes": diff(before, self.game.board)}

    def any_action(self, rng):
        piles = [*self.rules.piles, "f", "c", "t11"]
        count = rng.choice([None, None, None, 1, 1, 2, 3, 5, 0, 30])
        return Move(rng.choice(piles), rng.choice(piles), count, auto=rng.random() < 0.5)

    def likely_action(self, rng):
        if rng.random() < 0.2:
            return Undo() if rng.random() < 0.95 else Restart()
        for _ in range(0 if self.rules.draw and rng.random() < 0.6 else 300):
            move = self.any_action(rng)
            try:
                play(self.rules, self.game.board, move)
            except IllegalMove:
                continue
            return move
        return Draw(auto=rng.random() < 0.5)


@pytest_asyncio.fixture(loop_scope="session")
async def predictor(server, visit, problems):
    problems.allow("favicon.ico")
    page = await visit(f"{server.url}/static/icon.svg")

    async def load(game):
        await page.evaluate(LOAD, game)

        async def run(*calls):
            encoded = msgspec.json.encode(calls).decode()
            return msgspec.json.decode(await page.evaluate("calls => run(calls)", encoded))

        return run

    return load


def wander(engine, rng):
    for _ in range(150):
        yield engine.any_action(rng)
        yield engine.likely_action(rng)


def win_with_detours(engine, rng):
    for action in win_of(engine.rules.id).actions:
        for detour in (engine.any_action(rng) for _ in range(6)):
            before = engine.seq
            yield detour
            if engine.seq > before:
                yield Undo()
        yield action


def agrees(predicted, actual):
    """But for the names of cards that have just turned up."""
    return all(
        len(cards) == len(actual[pile])
        and all(card in ("??", truth) for card, truth in zip(cards, actual[pile], strict=True))
        for pile, cards in predicted.items()
    )


async def check_in_step(run, engine, actions):
    calls, expected = [("deal", engine.view, engine.news())], []
    for action in actions:
        answer = engine.answer(action)
        refusal = answer if isinstance(answer, str) else None
        expected.append((len(calls), action, refusal, engine.view))
        calls += [("act", action)] + ([] if refusal else [("takeFrames",), ("accept", answer)])
    results = await run(*calls)

    for call, action, refusal, board in expected:
        said, predicted = results[call]
        assert said == refusal, action
        turning = any(cards[-1:] == ["??"] for pile, cards in predicted.items() if pile != "stock")
        if not (turning and getattr(action, "auto", False)):
            assert agrees(predicted, board), action
        assert results[call if refusal else call + 2][1] == board, action


@pytest.mark.parametrize("game", GAMES)
async def test_prediction_agrees_with_the_engine_on_boards_and_refusals(predictor, game):
    run = await predictor(game)
    for seed in range(1, 4):
        engine = Engine(game, Deal(number=seed))
        await check_in_step(run, engine, wander(engine, random.Random(seed)))
    engine = Engine(game, Deal(**win_of(game).deal))
    await check_in_step(run, engine, win_with_detours(engine, random.Random(0)))
    assert engine.game.board.cards_home == engine.rules.cards


@pytest.mark.parametrize("game", ["candike", "athena", "freecell"])
async def test_running_ahead_through_refusals_and_reconnects_ends_in_agreement(predictor, game):
    run, rng = await predictor(game), random.Random(game)
    engine, answers = Engine(game, Deal(number=7)), deque()

    async def call(*call):
        _, (frames, board) = await run(call, ("takeFrames",))
        for frame in frames:
            wanted = frame["seq"] == engine.seq + 1 and rng.random() > 0.03
            answer = engine.answer(msgspec.convert(frame, Action)) if wanted else "refused"
            answers.append(("refuse",) if isinstance(answer, str) else ("accept", answer))
        return board

    await call("deal", engine.view, engine.news())
    for _ in range(40):
        for _ in range(rng.randint(1, 6)):
            board = await call("act", engine.likely_action(rng))
            if answers and rng.random() < 0.3:
                board = await call(*answers.popleft())
        if rng.random() < 0.2:
            answers.clear()
            board = await call("resume", engine.view, engine.news())
        while answers:
            board = await call(*answers.popleft())
        assert board == engine.view
    assert engine.seq > 50


async def test_a_move_is_not_sent_for_a_card_that_auto_play_took_meanwhile(predictor):
    run = await predictor("munger")
    board = dict.fromkeys(GAMES["munger"].piles, ()) | {
        "stock": ["??"],
        "t1": ["2D", "2H"],
        "t2": ["3C"],
    }
    news = {"redeals_left": 0, "can_undo": True}
    ace_and_two_go_home = [
        {"pile": "stock", "keep": 0, "add": []},
        {"pile": "t1", "keep": 1, "add": []},
        {"pile": "fh", "keep": 0, "add": ["AH", "2H"]},
    ]
    *_, (sent, shown), _, (sent_later, corrected) = await run(
        ("deal", board, news | {"seq": 0}),
        ("act", Draw(auto=True)),
        ("act", Move("t1", "t2")),
        ("takeFrames",),
        ("accept", news | {"seq": 1, "changes": ace_and_two_go_home}),
        ("takeFrames",),
    )
    assert ([frame["type"] for frame in sent], shown["t2"]) == (["draw"], ["3C", "2H"])
    assert (sent_later, corrected["t1"], corrected["t2"]) == ([], ["2D"], ["3C"])
