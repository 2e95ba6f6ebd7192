"""Routes for reviewing a finished game, for games as text, and for stepping through solutions."""

from typing import Annotated, Final

from msgspec import Meta, Struct

from samedeal_engine.actions import Action
from samedeal_engine.board import Board
from samedeal_engine.notation import (
    MAX_LAYOUT,
    MAX_SOLUTION,
    NotationError,
    read_layout,
    write_layout,
    written_moves,
)
from samedeal_engine.solver.search import Verdict
from samedeal_engine.view import View, view
from samedeal_input import clean_id
from samedeal_server.common.errors import ApiError
from samedeal_server.features.hints.service import HintService
from samedeal_server.features.replays.rules import check_replayable
from samedeal_server.features.reviews.finding_rules import Finding, Review
from samedeal_server.features.reviews.lead_rules import Rival
from samedeal_server.features.reviews.limits import REVIEWS_PER_ADDRESS
from samedeal_server.features.reviews.line_rules import LineStep, boards_after, line_steps
from samedeal_server.features.reviews.rules import Stretch
from samedeal_server.features.reviews.service import Reviews, seat_named
from samedeal_server.race.race import Race
from samedeal_server.race.record import actions_of
from samedeal_server.race.seat import Player, Seat
from samedeal_server.web.endpoints import Call, Routes, rules_named

routes = Routes("reviews")

_MAX_SOLUTION_BYTES: Final = 256 * 1024
_MOVES_PER_REQUEST: Final = 500
"""A long game counts as one more request for each so many moves."""


class ReviewQuery(Struct):
    rival: str | None = None


class PositionQuery(Struct):
    move: Annotated[int, Meta(ge=0)] | None = None


class Verdicts(Struct):
    stretches: list[Stretch] | None
    """It is null if the solver has not got to the game yet, so ask again."""
    findings: list[Finding]


class Notation(Struct):
    layout: str
    """Is the deal."""
    moves: str
    """Is the line that stood, without what was undone, and with auto-play spelt out."""
    position: str
    """Is the layout to which `moves` leads."""


class SolverWin(Struct):
    verdict: Verdict
    board: View
    steps: list[LineStep]
    """It is empty unless the position can be won."""
    moves: str


class PastedSolution(Struct):
    game: str
    layout: Annotated[str, Meta(max_length=MAX_LAYOUT)]
    moves: Annotated[str, Meta(max_length=MAX_SOLUTION)]


class IllegalStep(Struct):
    number: int
    """Counts the moves as they were written, from 1."""
    message: str


class SteppedSolution(Struct):
    board: View
    steps: list[LineStep]
    """Holds the moves up to any that is illegal."""
    won: bool
    illegal: IllegalStep | None


@routes.get("/api/races/{code}/review/{id}", costly=True)
async def show_review(
    call: Call,
    viewer: Player | None,
    race: Race,
    id: str,
    query: ReviewQuery,
    reviews: Reviews,
) -> Review:
    """Returns a game's moves in words and where its time went. It does not wait for the solver."""
    seat = _admitted_seat(call, race, id)
    rival = await _rival(reviews, race, seat, query, viewer)
    return await reviews.review(race, seat, rival, await reviews.verdicts.stored(race, seat))


@routes.get("/api/races/{code}/review/{id}/verdicts")
async def show_verdicts(
    call: Call,
    viewer: Player | None,
    race: Race,
    id: str,
    query: ReviewQuery,
    reviews: Reviews,
) -> Verdicts:
    """Waits up to 10 seconds for the solver, and returns the parts of the review that need it."""
    seat = _admitted_seat(call, race, id)
    rival = await _rival(reviews, race, seat, query, viewer)
    judged = await reviews.verdicts.awaited(race, seat, call.address)
    review = await reviews.review(race, seat, rival, judged)
    return Verdicts(review.stretches, review.findings)


@routes.get("/api/races/{code}/review/{id}/solution")
async def show_solution(
    call: Call,
    viewer: Player | None,
    race: Race,
    id: str,
    query: PositionQuery,
    reviews: Reviews,
    hints: HintService,
) -> SolverWin:
    """Returns the solver's win from the position after a move, or from the game's end."""
    _, board = await _position(reviews, race, _admitted_seat(call, race, id), query)
    with hints.place_in_queue(viewer.id if viewer else call.address, call.address):
        outcome = await hints.solver.solve(race.config.game, board)
    steps = await reviews.in_slices(line_steps(race.rules, board, outcome.line))
    moves = await reviews.in_slices(written_moves(race.rules, board, outcome.line))
    return SolverWin(outcome.verdict, view(board), steps, "".join(moves))


@routes.get("/api/races/{code}/notation/{id}", costly=True)
async def show_notation(
    call: Call, race: Race, id: str, query: PositionQuery, reviews: Reviews
) -> Notation:
    """Returns a game as text, up to its end or to a move."""
    actions, board = await _position(reviews, race, _admitted_seat(call, race, id), query)
    rules, dealt = race.rules, race.dealt
    moves = await reviews.in_slices(written_moves(rules, dealt, actions))
    return Notation(write_layout(rules, dealt), "".join(moves), write_layout(rules, board))


@routes.add("POST", "/api/solutions", costly=True, max_body=_MAX_SOLUTION_BYTES)
async def step_through_solution(
    call: Call, viewer: Player | None, body: PastedSolution, reviews: Reviews, hints: HintService
) -> SteppedSolution:
    """Plays a solution on a layout, both as text, as far as it is legal. Nothing is stored."""
    rules = rules_named(body.game)
    with hints.place_in_queue(viewer.id if viewer else call.address, call.address):
        try:
            board = read_layout(rules, body.layout)
        except NotationError as error:
            raise ApiError("bad_request", str(error)) from None
        read = await hints.solver.read_solution(rules.id, board, body.moves)
    illegal = None
    if read.fault:
        if read.illegal_number is None:
            raise ApiError("bad_request", read.fault)
        illegal = IllegalStep(read.illegal_number, read.fault)
    _charge(call, len(read.line))
    steps = await reviews.in_slices(line_steps(rules, board, read.line))
    won = bool(steps) and steps[-1].score == rules.cards
    return SteppedSolution(view(board), steps, won, illegal)


def _admitted_seat(call: Call, race: Race, player_id: str) -> Seat:
    check_replayable(race)
    seat = seat_named(race, player_id)
    _charge(call, seat.moves)
    return seat


def _charge(call: Call, moves: int) -> None:
    call.limits.charge((REVIEWS_PER_ADDRESS, call.address))
    for _ in range(moves // _MOVES_PER_REQUEST):
        call.limits.spend(REVIEWS_PER_ADDRESS, call.address)


async def _rival(
    reviews: Reviews, race: Race, seat: Seat, query: ReviewQuery, viewer: Player | None
) -> Rival | None:
    rival_id = clean_id(query.rival) if query.rival else None
    return await reviews.rival(race, seat, rival_id, viewer.id if viewer else None)


async def _position(
    reviews: Reviews, race: Race, seat: Seat, query: PositionQuery
) -> tuple[list[Action], Board]:
    """Returns the actions up to the move that is asked for, and the board after them."""
    if query.move is not None and query.move > seat.moves:
        raise ApiError("bad_request", f"this game has no move {query.move}, only {seat.moves}")
    actions = actions_of(seat.record)[: query.move]
    boards = await reviews.in_slices(boards_after(race.rules, race.dealt, actions))
    return actions, boards[-1] if boards else race.dealt
