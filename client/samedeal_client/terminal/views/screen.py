"""Builds a race's screen: a heading, a body, and a footer that says what to do next."""

import math
from typing import assert_never

from samedeal_client.models import Race
from samedeal_client.terminal.controller import Controller
from samedeal_client.terminal.names import shown_name
from samedeal_client.terminal.text import (
    Line,
    beside,
    block_width,
    clock,
    counted,
    fit,
    heading,
    wrapped,
)
from samedeal_client.terminal.views import board, pages
from samedeal_client.terminal.views.standings import names_in, progress_panel, standings_table
from samedeal_client.terminal.views.terms import forbidden, match_in_words


def race_screen(controller: Controller, rows: int, columns: int) -> list[Line]:
    """Returns exactly `rows` lines."""
    style, text = controller.notice or ("warning", last_call_warning(controller))
    if not text:
        style, text = "notice", host_offer(controller)
    if not text:
        style, text = "", advice(controller)
    foot = _status_lines(controller, columns - 2)
    foot += [[(style, line)] for line in wrapped(columns - 2, *text.splitlines())[:3]]
    room = rows - 1 - max(2, len(foot))
    lines = body(controller, room, columns - 2)[:room]
    lines += [[]] * (rows - 1 - len(lines) - len(foot))
    return [_heading(controller, columns), *([("", " "), *line] for line in lines + foot)]


def body(controller: Controller, rows: int, columns: int) -> list[Line]:
    seat, page = controller.seat, controller.page
    if watched := _shown_player(controller):
        changes = controller.watching.changes
        cards = board.draw_board(controller.game, seat.boards[watched], rows, changes=changes)
    elif seat.board and (page == "board" or (page is None and not controller.finished)):
        cards = board.draw_board(
            controller.game,
            seat.board,
            rows,
            redeals_left=seat.redeals_left,
            changes=controller.changes,
            standard=controller.session.standard,
        )
    else:
        return [[], *([("", line)] for line in _words(controller, rows - 1, columns))]
    room = min(32, columns - block_width(cards) - 2)
    if len(seat.race.standings) == 1 or room < 16:
        return cards
    panel = progress_panel(controller.game, seat.race, watched or seat.you, rows, room)
    return beside(cards, panel, gap=2)


def title(controller: Controller) -> str:
    race = controller.seat.race
    opponent = race.ghost and race.ghost.kind
    kind = race.traits.title.format(code=race.code, daily=race.daily, opponent=opponent)
    round_ = f" · {'race' if race.match else 'round'} {race.round}" if race.round > 1 else ""
    return f"{controller.game.title} · {kind}{round_}"


def last_call_warning(controller: Controller) -> str:
    """Returns a warning if the opponent's win or the host has cut this player's time short."""
    race = controller.seat.race
    if not controller.seat.playing or not (left := _time_left(controller)):
        return ""
    was_won = race.last_call is not None and race.standings[0].state == "won"
    cause = (
        f"{shown_name(race.standings[0])} has won" if was_won else "The host has ended the round"
    )
    return f"{cause}. You have {left} to finish."


def deadline_warning(controller: Controller) -> str:
    """Returns a warning if this lobby will go on without those who are not ready in time."""
    seat = controller.seat
    if seat.race.status != "lobby" or seat.deadline_ms is None or seat.race.traits.auto_ready:
        return ""
    left = clock(seat.deadline_ms + 999)
    if seat.me and seat.me.state != "ready":
        return f"Get ready within {left}, or you forfeit."
    return f"Whoever is not ready within {left} forfeits."


def host_offer(controller: Controller) -> str:
    """Returns a prompt if this player may end the round, or start it in the host's place."""
    race = controller.seat.race
    if race.can_end and controller.hosts and not controller.page and not _time_left(controller):
        return "Type end to leave those still playing 15 more seconds. ? help · q leave"
    if race.host_away and _can_start(race) and controller.seat.me and not controller.page:
        return "The host is away. Type start to begin with those who are ready. ? help · q leave"
    return ""


def advice(controller: Controller) -> str:
    seat, race = controller.seat, controller.seat.race
    if controller.page:
        return "Press Enter to go back."
    if race.status == "lobby":
        return _lobby_advice(controller)
    if _shown_player(controller):
        return "watch NAME picks a board · p players · ? help · q leave"
    if controller.finished:
        return " · ".join(_post_game_choices(controller))
    if not seat.me:
        return "You are watching. q leaves."
    home, to_cell, back = ("3h", "3a", "a5") if controller.session.standard else ("3f", "3c", "c15")
    moves = ["35 pile 3 to 5", f"{home} home"]
    cells = [f"{to_cell} to a cell", f"{back} back"]
    moves += ["Enter draws", "w5 waste"] if controller.game.draw else cells
    return " · ".join([*moves, *(["u undo"] if race.house_rules.undo else []), "? help"])


def _shown_player(controller: Controller) -> str | None:
    """Returns the player whose board is on the screen in place of the results."""
    is_live = controller.page is None and controller.seat.race.status == "running"
    return controller.watching.player if is_live or controller.page == "watch" else None


def _status_lines(controller: Controller, columns: int) -> list[Line]:
    """Returns what stands above the footer: remarks, a deadline, and the terms during play."""
    seat, race = controller.seat, controller.seat.race
    lines = [("warning", deadline_warning(controller))]
    if watched := _shown_player(controller):
        own = f"{pages.headline(controller)} " if seat.me else ""
        lines.append(("notice", f"{own}Watching {names_in(race)[watched]}."))
    if watched or (seat.playing and not controller.page):
        terms = [*match_in_words(race, seat.you), ", ".join(forbidden(race))]
        lines.append(("", " · ".join(filter(None, terms)).replace(". ·", " ·")))
    if seat.playing and not seat.seq and race.kind == "practice":
        lines.append(("notice", controller.intro))
    if not controller.page:
        lines += [("remark", line) for line in wrapped(columns, *controller.remarks.current())[:4]]
    return [[(style, fit(text, columns).rstrip())] for style, text in lines if text]


def _can_start(race: Race) -> bool:
    """Returns whether `start` applies. A match's later races wait for everyone."""
    return race.status == "lobby" and race.traits.open_seats and not (race.match and race.round > 1)


def _words(controller: Controller, rows: int, columns: int) -> list[str]:
    seat = controller.seat
    if controller.page == "help":
        return pages.help_page(controller.game, controller.session.standard)
    if controller.page == "rules":
        return pages.rules_page(controller.game, columns)
    if seat.race.status == "lobby":
        return pages.lobby_page(controller, rows, columns)
    if seat.race.status == "countdown" or (seat.me and not seat.me.over and not seat.board):
        seconds = max(1, math.ceil((seat.countdown_ms or 0) / 1000))
        return [f"Starting in {seconds}…", "", *standings_table(seat.race, seat.you, rows - 4)]
    return pages.result_page(controller, rows, columns)


def _time_left(controller: Controller) -> str:
    race = controller.seat.race
    if race.status != "running" or race.limit_ms >= race.time_limit * 1000:
        return ""
    return clock(race.limit_ms - controller.seat.elapsed_ms + 999)


def _heading(controller: Controller, columns: int) -> Line:
    seat, race = controller.seat, controller.seat.race
    facts = []
    if not seat.online:
        waiting = f"{counted(len(seat.pending), 'move')} waiting" if seat.pending else ""
        facts += ["Reconnecting…", waiting]
    elif seat.me and seat.board:
        facts += [
            "" if controller.plays_auto else "auto off",
            f"{seat.me.score}/{controller.game.cards}",
        ]
        facts.append(counted(seat.seq, "move"))
    if left := _time_left(controller):
        facts.append(f"{left} left")
    elif race.status in ("running", "finished"):
        limit = f" / {clock(race.time_limit * 1000)}" if race.traits.shows_time_limit else ""
        facts.append(clock(seat.elapsed_ms) + limit)
    return heading(title(controller), "  ".join(filter(None, facts)), columns, online=seat.online)


def _lobby_advice(controller: Controller) -> str:
    seat, race = controller.seat, controller.seat.race
    if race.waiting_for_deal:
        return "Finding a deal that can be won. The race starts by itself."
    if controller.is_removed:
        state = "The host has removed you from this series. You may watch."
    elif not seat.me:
        state = "You are watching." if seat.watch else "You have no seat. Enter takes a free one."
    elif seat.me.state != "ready":
        state = "Press Enter when you are ready."
    else:
        state = "You are ready." + (" Waiting for the others." if race.traits.has_opponents else "")
    if controller.hosts and _can_start(race):
        state += " Type start to begin with those who are ready, or remove NAME."
    return f"{state} ? help · rules · q leave"


def _post_game_choices(controller: Controller) -> list[str]:
    me, race = controller.seat.me, controller.seat.race
    choices = _next_race_choices(controller)
    if me and me.state != "won" and race.status == "finished" and race.deal:
        choices.append("why finds the losing move")
    return [*choices, *(["b board"] if controller.seat.board else []), "q leave"]


def _next_race_choices(controller: Controller) -> list[str]:
    me, race = controller.seat.me, controller.seat.race
    open_rematch = ["A rematch is open: type rematch"] if race.rematch else []
    if controller.match_goes_on:
        is_due = me and race.status == "finished"
        return ["Press Enter for the next race" if is_due else "The next race follows this one"]
    match next_race := race.traits.next_race:
        case "rematch":
            return open_rematch or (
                ["Type rematch to play again"] if me or controller.hosts else []
            )
        case "deal":
            return open_rematch or ["Type new for another deal"]
        case "queue":
            if not me:
                return open_rematch
            return ["Type new for another opponent", *(open_rematch or ["rematch (unrated)"])]
        case "ghost":
            return ["Type new for another ghost"] if me else []
        case "tournament":
            return ["The tournament goes on when this race is over"]
        case None:
            return []
        case _:
            assert_never(next_race)
