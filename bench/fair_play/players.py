"""Simulated cheats, scouts and honest players, each of whom plays one attempt at a deal."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Final

from msgspec import Struct

from bench.fair_play import lines
from bench.fair_play.timing import like_a_person, record_of, scaled
from samedeal_engine.actions import Action
from samedeal_engine.deals import Deal, lay_out
from samedeal_engine.rules import GAMES
from samedeal_engine.solver.proof import ProvenDeal
from samedeal_server.features.deals.solver_likeness import fc_solve_win
from samedeal_server.features.evidence.rules import EarlierAttempt
from samedeal_server.race import fair_play
from samedeal_server.race.points import par_ms
from samedeal_server.race.record import pack_line

SPEEDS: Final = {"Slow": 3.0, "Average": 1.3, "Quick": 0.7, "Expert": 0.4, "Elite": 0.25}
"""Gives each kind of honest player's usual time, as a share of par."""
_FORM: Final = 0.25
"""Is the spread of one player's times, on a logarithmic scale."""
_DAYS_PLAYED: Final = 30
_WINS_A_DAY: Final = 3
_CLASS: Final = 30


class Attempt(Struct, frozen=True):
    kind: str
    record: bytes
    track_record: float | None = None
    earlier: Sequence[EarlierAttempt] = ()
    neighbours: int = 0


class Players:
    def __init__(self, proven: ProvenDeal) -> None:
        self._rules, self._deal = GAMES[proven.game], Deal(seed=proven.seed)
        self._dealt, self._solvers = lay_out(self._rules, self._deal), proven.line
        self._chance = Random(proven.game + proven.seed)
        self._par = par_ms(proven.line) / 1000
        self._line = fair_play.par_line_ms(self._rules, pack_line(proven.line)) / 1000
        self._wins = [
            lines.own_win(self._rules, self._dealt, proven.line, self._chance, whims)
            for whims in (2, 4)
        ]

    def cheats(self) -> Iterator[Attempt]:
        """Yields those who use a solver, which needs a game that shows every card."""
        if self._rules.draw:
            return
        chance, slowly = self._chance, 1.1 * self._line
        wins = {
            "`fc-solve`": fc_solve_win(self._rules, self._deal),
            "Samedeal's solver": self._solvers,
            "An unknown solver": self._wins[1],
        }
        for solver, win in wins.items():
            if not win:
                continue
            even, erring = [1.0] * len(win), self._erring(win, 0.04)
            jitter = [chance.uniform(0.3, 1.7) for _ in win]
            yield self._attempt(f"{solver}, in 14 s", win, scaled(even, 14))
            yield self._attempt(f"{solver}, slowly and evenly", win, scaled(even, slowly))
            yield self._attempt(f"{solver}, slowly with random waits", win, scaled(jitter, slowly))
            timed = like_a_person(erring, chance, slowly)
            yield self._attempt(f"{solver}, with a person's timing and mistakes", erring, timed)

    def scouts(self) -> Iterator[Attempt]:
        """Yields those who have looked at the deal as a second guest, and then play by hand."""
        chance = self._chance
        for where, same_browser, neighbours in (
            ("in the same browser", True, 1),
            ("in a private window", False, 1),
            ("on another device and network", False, 0),
        ):
            for what, won in (("looked", False), ("won", True)):
                win = self._erring(chance.choice(self._wins), 0.005)
                seconds = 0.5 * self._par * chance.lognormvariate(0, _FORM)
                gaps = like_a_person(win, chance, seconds, rehearsed=True)
                earlier = [EarlierAttempt("", "", same_browser, won)] * neighbours
                record = record_of(self._rules, self._dealt, win, gaps)
                yield Attempt(f"A second guest {what}, {where}", record, None, earlier, neighbours)

    def honest(self) -> Iterator[Attempt]:
        chance = self._chance
        for speed, share in SPEEDS.items():
            yield Attempt(f"{speed}, new", self._game(share))
            if share < 1:
                track_record = self._track_record(share)
                yield Attempt(
                    f"{speed}, after {_DAYS_PLAYED} days", self._game(share), track_record
                )
        for habit in ("auto-play", "Finish", "neither", "a bad line", "giving up"):
            yield Attempt(f"Average or quick, with {habit}", self._game(self._usual(), habit))
        for kind, same_browser, neighbours in (
            ("After a new guest on the home network", False, 1),
            ("After a new guest in the same browser", True, 1),
            (f"Last in a class of {_CLASS} new guests", False, _CLASS - 1),
        ):
            earlier = [
                EarlierAttempt("", "", same_browser, won=chance.random() < 0.6)
                for _ in range(neighbours)
            ]
            yield Attempt(kind, self._game(self._usual()), None, earlier, neighbours)

    def _usual(self) -> float:
        return SPEEDS[self._chance.choice(("Average", "Quick"))]

    def _game(self, share_of_par: float, habit: str | None = None) -> bytes:
        chance, rules, dealt = self._chance, self._rules, self._dealt
        habit = habit or chance.choice(("auto-play", "auto-play", "Finish", "neither"))
        win = chance.choice(self._wins)
        if habit in ("Finish", "neither"):
            win = lines.by_hand(rules, dealt, win)
        actions = self._erring(win, chance.uniform(0, 0.03) * share_of_par)
        if habit == "a bad line":
            actions = lines.after_false_start(self._erring(win, 0.15), chance)
        seconds = share_of_par * self._par * chance.lognormvariate(0, _FORM)
        gaps = like_a_person(actions, chance, seconds, finish=habit == "Finish")
        played = chance.randrange(1, len(actions)) if habit == "giving up" else None
        return record_of(rules, dealt, actions[:played], gaps[:played])

    def _track_record(self, share_of_par: float) -> float | None:
        """Plays day after day from nothing, on deals like this one. Only what ranks is kept."""
        best_paces: list[float] = []
        for _ in range(_DAYS_PLAYED):
            least = fair_play.least_pace(fair_play.track_record(best_paces))
            paces = (
                share_of_par * self._par * self._chance.lognormvariate(0, _FORM) / self._line
                for _ in range(_WINS_A_DAY)
            )
            if ranked := [pace for pace in paces if pace >= least]:
                best_paces.append(min(ranked))
        return fair_play.track_record(best_paces)

    def _erring(self, win: Sequence[Action], rate: float) -> list[Action]:
        return lines.with_mistakes(self._rules, self._dealt, win, self._chance, rate)

    def _attempt(self, kind: str, actions: Sequence[Action], gaps: Sequence[float]) -> Attempt:
        return Attempt(kind, record_of(self._rules, self._dealt, actions, gaps))
