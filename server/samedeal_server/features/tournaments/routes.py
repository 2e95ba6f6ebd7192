"""Routes for tournaments."""

from typing import Annotated

from aiohttp import hdrs
from msgspec import Meta, Struct

from samedeal_input import clean_code, clean_id
from samedeal_server.features.clubs.routes import MAX_TITLE_LENGTH
from samedeal_server.features.players.rules import clean_name
from samedeal_server.features.players.screening.service import screen_title
from samedeal_server.features.races.routes import QrQuery, qr_image
from samedeal_server.features.tournaments.limits import (
    TOURNAMENT_CHANGES_PER_PLAYER,
    TOURNAMENTS_PER_ADDRESS,
    TOURNAMENTS_PER_PLAYER,
)
from samedeal_server.features.tournaments.plan import NewTournament
from samedeal_server.features.tournaments.reports import results_csv, results_text
from samedeal_server.features.tournaments.service import Tournaments
from samedeal_server.features.tournaments.state import Head
from samedeal_server.features.tournaments.store import lists
from samedeal_server.features.tournaments.store.actions import Action, Actor
from samedeal_server.features.tournaments.store.lifecycle import add_tournament, new_id
from samedeal_server.features.tournaments.views import (
    PodiumFinishes,
    Ruling,
    Tournament,
    TournamentList,
    TournamentStatus,
)
from samedeal_server.race.bot_accounts import refuse_bot_account
from samedeal_server.race.seat import Player
from samedeal_server.settings import Settings
from samedeal_server.web.endpoints import SERVICES, Call, Routes
from samedeal_server.web.paging import Limit

routes = Routes("tournaments")


class TournamentsPage(Struct):
    limit: Limit = 20
    offset: Annotated[int, Meta(ge=0, le=1_000_000)] = 0


class TournamentsQuery(TournamentsPage):
    status: TournamentStatus | None = None


class NewRuling(Struct):
    code: str
    player: str
    verdict: Ruling


@routes.post("/api/tournaments", 201)
async def create_tournament(
    call: Call, player: Player, body: NewTournament, tournaments: Tournaments
) -> Tournament:
    """Opens a tournament for entries, with the caller as its organiser."""
    now, tournament_id = call.now(), new_id()
    head = Head(
        id=tournament_id,
        cycle_id=tournament_id,
        name=clean_name(body.name, MAX_TITLE_LENGTH),
        organiser_id=player.id,
        club_id=None if body.club is None else clean_id(body.club),
        plan=body.plan(),
        created_at=now,
        starts_at=body.start(now),
    )
    repeat = body.repetition()
    call.limits.charge((TOURNAMENTS_PER_PLAYER, player.id), (TOURNAMENTS_PER_ADDRESS, call.address))
    await screen_title(call, head.name, player)
    await call.database.write(add_tournament, head, repeat)
    return await tournaments.view(tournament_id, player.id)


@routes.get("/api/tournaments")
async def list_tournaments(
    call: Call, viewer: Player | None, query: TournamentsQuery
) -> TournamentList:
    """Lists the public tournaments that are running and then the coming, or those of `status`."""
    # Only the finished grow without bound.
    read = call.database.read if query.status else call.database.quick_read
    found = await read(
        lists.public_tournaments, _id(viewer), query.status, limit=query.limit, offset=query.offset
    )
    return TournamentList(found)


@routes.get("/api/clubs/{id}/tournaments")
async def list_club_tournaments(
    call: Call, player: Player, id: str, query: TournamentsPage
) -> TournamentList:
    """Lists a club's tournaments: the running, the coming, and then the last to have ended."""
    found = await call.database.read(
        lists.club_tournaments, id, player.id, limit=query.limit, offset=query.offset
    )
    return TournamentList(found)


@routes.get("/api/me/tournaments")
async def list_own_tournaments(call: Call, player: Player) -> TournamentList:
    """Lists the unfinished tournaments that the caller is in or organises, most urgent first."""
    return TournamentList(await call.database.quick_read(lists.own_tournaments, player.id))


@routes.get("/api/players/{id}/podiums")
async def list_podiums(
    call: Call, viewer: Player | None, id: str, query: TournamentsPage
) -> PodiumFinishes:
    """Lists a player's podium places, newest first. Only a club's members see its tournaments."""
    found = await call.database.read(
        lists.podiums_of, id, _id(viewer), limit=query.limit, offset=query.offset
    )
    return PodiumFinishes(found)


@routes.get("/api/tournaments/{id}")
async def show_tournament(viewer: Player | None, id: str, tournaments: Tournaments) -> Tournament:
    """Returns a tournament, with its table or bracket and the caller's race."""
    return await tournaments.view(id, _id(viewer))


@routes.get("/api/tournaments/{id}/results.txt", content_type="text/plain")
async def show_tournament_text(
    call: Call, viewer: Player | None, id: str, tournaments: Tournaments
) -> bytes:
    """Returns a tournament's table as text."""
    call.response.charset = "utf-8"
    return results_text(await tournaments.view(id, _id(viewer)))


@routes.get("/api/tournaments/{id}/results.csv", content_type="text/csv")
async def download_tournament_results(
    call: Call, viewer: Player | None, id: str, tournaments: Tournaments
) -> bytes:
    """Returns a tournament's table as CSV, for a spreadsheet."""
    tournament = await tournaments.view(id, _id(viewer))
    call.response.charset = "utf-8"
    call.response.headers[hdrs.CONTENT_DISPOSITION] = (
        f'attachment; filename="samedeal-tournament-{tournament.id}.csv"'
    )
    return results_csv(tournament)


@routes.get("/api/tournaments/{id}/qr", content_type="image/svg+xml")
async def show_tournament_qr(
    call: Call, viewer: Player | None, id: str, query: QrQuery, settings: Settings
) -> bytes:
    """Returns a QR code of the tournament's link."""
    summary, _ = await call.database.quick_read(lists.summary_of, id, _id(viewer))
    return qr_image(call, query, settings, f"tournaments/{summary.id}")


@routes.post("/api/tournaments/{id}/entries", 201)
async def enter_tournament(
    call: Call, player: Player, id: str, tournaments: Tournaments
) -> Tournament:
    """Enters the caller. A latecomer to a league joins its next round."""
    refuse_bot_account(player, "a tournament")
    call.limits.charge((TOURNAMENT_CHANGES_PER_PLAYER, player.id))
    return await tournaments.enter(id, player)


@routes.add("DELETE", "/api/tournaments/{id}/entries")
async def withdraw_from_tournament(call: Call, player: Player, id: str) -> Tournament:
    """Withdraws the caller, who forfeits any race that they are in."""
    return await _act(call, player, id, Actor.withdraw)


@routes.add("DELETE", "/api/tournaments/{id}/entries/{entrant}")
async def remove_entrant(call: Call, player: Player, id: str, entrant: str) -> Tournament:
    """Removes a player, who is placed last and cannot enter again."""
    return await _act(call, player, id, lambda actor: actor.remove(entrant))


@routes.post("/api/tournaments/{id}/start")
async def start_tournament(call: Call, player: Player, id: str) -> Tournament:
    """Starts the tournament now."""
    return await _act(call, player, id, Actor.start)


@routes.post("/api/tournaments/{id}/pause")
async def pause_tournament(call: Call, player: Player, id: str) -> Tournament:
    """Holds back the next round, for an hour at most. A round under way is played out."""
    return await _act(call, player, id, Actor.pause)


@routes.post("/api/tournaments/{id}/resume")
async def resume_tournament(call: Call, player: Player, id: str) -> Tournament:
    """Ends a pause."""
    return await _act(call, player, id, Actor.resume)


@routes.post("/api/tournaments/{id}/cancel")
async def cancel_tournament(call: Call, player: Player, id: str) -> Tournament:
    """Cancels the tournament. If it repeats, the next one still takes place."""
    return await _act(call, player, id, Actor.cancel)


@routes.add("DELETE", "/api/tournaments/{id}/repeat")
async def stop_repeating_tournament(call: Call, player: Player, id: str) -> Tournament:
    """Makes the repetition that is open now the last."""
    return await _act(call, player, id, Actor.stop_repeating)


@routes.post("/api/tournaments/{id}/rulings")
async def rule_on_held_win(call: Call, player: Player, id: str, body: NewRuling) -> Tournament:
    """Releases or strikes a held win, in this tournament only."""
    code, winner = clean_code(body.code), clean_id(body.player)
    return await _act(call, player, id, lambda actor: actor.rule(code, winner, body.verdict))


@routes.add("DELETE", "/api/tournaments/{id}/rulings/{code}/{entrant}")
async def undo_strike_of_held_win(
    call: Call, player: Player, id: str, code: str, entrant: str
) -> Tournament:
    """Undoes the organiser's strike, for as long as the win could be struck."""
    return await _act(call, player, id, lambda actor: actor.undo_strike(code, entrant))


async def _act(call: Call, player: Player, tournament_id: str, action: Action) -> Tournament:
    call.limits.charge((TOURNAMENT_CHANGES_PER_PLAYER, player.id))
    return await call.request.app[SERVICES][Tournaments].act(tournament_id, player, action)


def _id(viewer: Player | None) -> str | None:
    return viewer.id if viewer else None
