"""Says in sentences what mattered in a game, most important first.

The reader may be anyone, so no sentence says "you".
"""

from collections.abc import Iterator, Sequence
from typing import Final, Literal, TypeAlias

from msgspec import Struct

from samedeal_input import labelled_name
from samedeal_server.features.reviews.lead_rules import Rival
from samedeal_server.features.reviews.rules import MoveSpan, Pause, ReviewedMove, Stretch

MAX_FINDINGS: Final = 10
_NOTABLE_MS: Final = 2000

FindingKind: TypeAlias = Literal[
    "lost", "dead_end", "pause", "taken_back", "circle", "lead", "winnable", "unknown"
]


class Finding(Struct, frozen=True):
    kind: FindingKind
    move: int
    """Is the move to look at, or 0 for the deal."""
    ms: int
    """Is the time that it took, or 0 if it is not about time."""
    text: str


class Review(Struct):
    player: str
    name: str
    won: bool
    moves: list[ReviewedMove]
    pauses: list[Pause]
    taken_back: list[MoveSpan]
    taken_back_ms: int
    circles: list[MoveSpan]
    rival: Rival | None
    stretches: list[Stretch] | None
    """It is null until the solver has given its verdicts."""
    findings: list[Finding]
    bot_account: bool = False
    final_pause_ms: int = 0
    """Is a pause between the last move and the end of an unsolved game, or else 0."""


def findings(review: Review) -> list[Finding]:
    """Puts the move that lost first, then the costliest of each kind, and then how it all ended."""
    last = len(review.moves)
    lost = [each for each in review.stretches or () if each.verdict == "lost"]
    dead_ends = [each for each in lost if each.last < last]
    # A dead end is left by taking moves back, which is then no finding of its own.
    undos = [
        run
        for run in review.taken_back
        if not any(run.first <= each.first <= run.last for each in lost)
    ]
    costs = [
        *(_pause(review, each) for each in review.pauses),
        *(_dead_end(review, each) for each in _longest(dead_ends)),
        *(_taken_back(review, each) for each in _longest(undos)),
        *(_circle(each) for each in _longest(review.circles) if each.ms >= _NOTABLE_MS),
    ]
    costs.sort(key=lambda each: -each.ms)
    costs += _final_pause(review)  # It delayed no move, so any other pause mattered more.
    notable = [each for each in costs if each.ms >= _NOTABLE_MS or each.kind == "dead_end"]
    worst = {each.kind: each for each in reversed(notable)}
    return [
        *(_loss(review, each) for each in lost if each.last == last),
        *(each for each in costs if each is worst.get(each.kind)),
        *_lead(review),
        *_ending(review),
        *(each for each in costs if each is not worst.get(each.kind)),
    ][:MAX_FINDINGS]


def duration(ms: int) -> str:
    if ms < 9_950:
        return f"{ms / 1000:.1f} s"
    minutes, seconds = divmod(round(ms / 1000), 60)
    return f"{minutes} min {seconds} s".removeprefix("0 min ").removesuffix(" 0 s")


def _longest(spans: Sequence[MoveSpan]) -> list[MoveSpan]:
    return sorted(spans, key=lambda each: -each.ms)[:MAX_FINDINGS]


def _named(review: Review, number: int) -> str:
    return f"{number} ({review.moves[number - 1].text})"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _is_certain(review: Review, lost: MoveSpan) -> bool:
    """Returns whether the game is known to have been winnable just before the stretch."""
    return all(each.last != lost.first - 1 for each in review.stretches or ())


def _loss(review: Review, lost: Stretch) -> Finding:
    if lost.first == 0:
        return Finding("lost", 0, 0, "This deal cannot be won, however it is played.")
    move = _named(review, lost.first)
    if _is_certain(review, lost):
        text = f"Move {move} lost the game: it could be won until then, but not after."
    else:
        text = f"The game was lost by move {move}. The solver could not tell how much sooner."
    if played_on := lost.last - lost.first:
        text += f" Play went on for {_counted(played_on, 'move')} and {duration(lost.ms)}."
    return Finding("lost", lost.first, lost.ms, text)


def _dead_end(review: Review, lost: MoveSpan) -> Finding:
    move = _named(review, lost.first)
    if _is_certain(review, lost):
        text = f"Move {move} left no way to win."
    else:
        text = f"By move {move} there was no way to win."
    text += f" It took {duration(lost.ms)} to take it back, at move {lost.last + 1}."
    return Finding("dead_end", lost.first, lost.ms, text)


def _pause(review: Review, pause: Pause) -> Finding:
    text = f"A pause of {duration(pause.ms)} came before move {_named(review, pause.move)}."
    return Finding("pause", pause.move, pause.ms, text)


def _final_pause(review: Review) -> Iterator[Finding]:
    if ms := review.final_pause_ms:
        text = f"A pause of {duration(ms)} came after the last move, before the game ended."
        yield Finding("pause", len(review.moves), ms, text)


def _taken_back(review: Review, run: MoveSpan) -> Finding:
    undone = [move.number for move in review.moves[run.first - 1 : run.last] if move.undone]
    move = _named(review, undone[0])
    what = f"{len(undone)} moves from move {move} were" if undone[1:] else f"Move {move} was"
    text = f"{what} taken back, which cost {duration(run.ms)}."
    return Finding("taken_back", undone[0], run.ms, text)


def _circle(run: MoveSpan) -> Finding:
    text = f"Moves {run.first} to {run.last} took {duration(run.ms)}, and ended where they began."
    return Finding("circle", run.first, run.ms, text)


def _lead(review: Review) -> Iterator[Finding]:
    rival = review.rival
    if rival is None or not rival.leads:
        return
    lead = rival.leads[-1]
    leader, other = (labelled_name(each.name, each.bot_account) for each in (review, rival))
    if lead.player == rival.player:
        leader, other = other, leader
    if rival.leads[1:]:
        had_stopped = lead.player == rival.player and lead.move == len(review.moves)
        when = f"once {other} had stopped playing" if had_stopped else f"at move {lead.move}"
        text = f"{leader} took the lead for good {when}"
        text += f", after trailing by up to {_counted(rival.leads[-2].cards, 'card')},"
    else:
        text = f"{leader} led from the first card"
    if rival.margin_ms is not None:
        text += f" and finished {duration(abs(rival.margin_ms))} before {other}."
    elif rival.margin_cards:
        text += f" and ended {_counted(abs(rival.margin_cards), 'card')} ahead of {other}."
    else:
        text += f" and was first to the score that {other} also reached."
    yield Finding("lead", lead.move, 0, text)


def _ending(review: Review) -> Iterator[Finding]:
    if review.stretches is None or review.won:
        return
    last = len(review.moves)
    final = next((each for each in review.stretches if each.last == last), None)
    if final is None:
        yield Finding("winnable", last, 0, "The game could still be won when it ended.")
    elif final.verdict == "unknown":
        what = f"the game after move {_named(review, final.first)}" if final.first else "this deal"
        text = f"The solver could not tell whether {what} could be won."
        yield Finding("unknown", final.first, 0, text)
