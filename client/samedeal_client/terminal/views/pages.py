"""Builds the pages of a race that have no board: help, rules, the lobby and the result."""

import textwrap
from typing import Final
from urllib.parse import urlsplit

from samedeal_client.models import Game, Player, Race
from samedeal_client.terminal.controller import Controller
from samedeal_client.terminal.text import clock, counted, exact_time, fit, sentence, wrapped
from samedeal_client.terminal.views.standings import names_in, standings_table
from samedeal_client.terminal.views.terms import match_in_words, rules_in_words, who_sees_boards

_LOOPBACK_HINT: Final = "  For other machines to join, start the server with --host 0.0.0.0."
_OUT_OF_MOVES: Final = "You have no move left."


def help_page(game: Game, standard: bool = False) -> list[str]:
    entries = _standard_moves(game) if standard else _short_moves(game)
    entries += [
        ("u, restart", "undo a move, or all of them"),
        ("auto", "turn auto-play of safe cards off or on"),
        ("gl, wp, gg", "react, as do hello, wow and oops; also announce and mute"),
        ("hint", "in practice only; the game then sets no best time"),
        ("resign", "give up this game"),
        ("rematch", "once your game is over: the same players on a new deal"),
        ("why", "after a loss: the move that lost it"),
        ("rules, b, p", "show the rules, your board, or the players"),
        ("watch NAME", "when you are not playing: see a board that is open"),
        ("ready, unready", "in the lobby; a host has start, end, remove, readmit"),
        ("q", "leave; your seat is kept and the clock runs on"),
    ]
    return [
        "Type a move, from and to, then Enter. Case and spaces do not matter.",
        "",
        *(f"  {keys:<16}{meaning}" for keys, meaning in entries),
    ]


def rules_page(game: Game, columns: int) -> list[str]:
    return [
        f"How to play {game.name}",
        "",
        *(
            line
            for rule in game.how_to_play
            for line in textwrap.wrap(rule, columns, initial_indent="- ", subsequent_indent="  ")
        ),
    ]


def lobby_page(controller: Controller, rows: int, columns: int) -> list[str]:
    seat, race = controller.seat, controller.seat.race
    limit = f"Time limit {clock(race.time_limit * 1000)}."
    if race.attempt:
        text = f"One ranked attempt. The clock starts with the cards. {limit}"
        return [*textwrap.wrap(text, columns), "", *rules_page(controller.game, columns)]
    if race.kind == "practice":
        return [*wrapped(columns, controller.intro), *rules_page(controller.game, columns)]
    terms = [*match_in_words(race, seat.you), *rules_in_words(race)]
    terms += [who_sees_boards(race)] if race.traits.has_opponents else []
    if not race.traits.open_seats:
        text = " ".join(filter(None, [controller.intro, _opponent(race), limit]))
        lines = [
            *wrapped(columns, text, *terms),
            *_listed("Waiting for", race.missing, race, columns),
            "",
        ]
        return lines + standings_table(race, seat.you, rows - len(lines) - 2)
    taken = len(race.standings)
    seats = f"{taken} of {race.seats} seats taken" if race.seats else f"{taken} seated"
    deal = f" Deal {race.deal.number}." if race.deal and race.deal.number else ""
    link = controller.session.link(race.code)
    invitation = [
        f"Race code: {race.code}",
        *textwrap.wrap(f"  In a browser    {link}", columns, break_on_hyphens=False),
        *textwrap.wrap(f"  In a terminal   samedeal join {link}", columns, break_on_hyphens=False),
        "  A second player on this account adds --name and a name of their own.",
        *([_LOOPBACK_HINT] if urlsplit(link).hostname in ("127.0.0.1", "localhost", "::1") else []),
        "",
    ]
    lines = [
        *([] if race.match and race.round > 1 else invitation),
        *wrapped(columns, controller.intro),
        f"{seats}. {limit}{deal}{' Listed in the lobby.' if race.listed else ''}",
        *wrapped(columns, *terms),
        *_listed("Seats are kept for", race.missing, race, columns),
        *_listed("Removed", race.removed, race, columns),
        "",
    ]
    return lines + standings_table(race, seat.you, rows - len(lines) - 2)


def result_page(controller: Controller, rows: int, columns: int) -> list[str]:
    seat = controller.seat
    lines = [headline(controller), *wrapped(columns, *match_in_words(seat.race, seat.you))]
    if seat.me and seat.me.held:
        lines += textwrap.wrap(fair_play_notice(seat.me.held), columns)
    if controller.rating:
        lines.append(controller.rating)
    return [*lines, "", *standings_table(seat.race, seat.you, rows - len(lines) - 3)]


def last_result(race: Race, you: str | None) -> str:
    """Returns a sentence about a finished race, to show in the lobby of the next."""
    first = [each for each in race.standings if each.place == 1]
    if len(first) != 1:
        return "The last race was tied."
    name = "You" if first[0].player == you else names_in(race)[first[0].player]
    own = race.standing_of(you)
    placed = f" You were number {own.place}." if own and own.place and own.place > 2 else ""
    return f"{name} won the last race.{placed}"


def fair_play_notice(reason: str) -> str:
    return sentence(f"fair play: {reason}")


def _short_moves(game: Game) -> list[tuple[str, str]]:
    entries = [
        ("35", "pile 3 onto pile 5, with as many cards as fit"),
        ("35 2", "the same with exactly 2 cards"),
        ("3f or 3", "pile 3 to its foundation"),
    ]
    if "c1" in game.piles:
        entries += [("3c", "pile 3 to a free cell"), ("c25, c2", "cell 2 to pile 5, or home")]
    if "t10" in game.piles:
        entries.append(("310, 103", "pile 3 onto pile 10, and back"))
    if game.draw:
        entries += [("Enter or d", "draw, or redeal (+1↻ is one redeal left)")]
        entries += [("w5, w", "the waste to pile 5, or home")]
    if "reserve" in game.piles:
        entries.append(("r5, r", "the reserve to pile 5, or home"))
    return entries


def _standard_moves(game: Game) -> list[tuple[str, str]]:
    entries = {
        "t1": [
            ("35, 3h", "pile 3 onto pile 5, or home"),
            ("35v2", "2 cards onto an empty pile; a is 10, b is 11, and so on"),
        ],
        "c1": [("3a", "pile 3 to cell a"), ("b5, bh", "cell b to pile 5, or home")],
        "t10": [("30, 03", "pile 3 onto the tenth pile, and back")],
        "stock": [("Enter or s", "draw, or redeal"), ("w5, wh", "the waste to pile 5, or home")],
        "reserve": [("r5, rh", "the reserve to pile 5, or home")],
    }
    return [entry for pile, some in entries.items() if pile in game.piles for entry in some]


def _listed(label: str, players: list[Player], race: Race, columns: int) -> list[str]:
    names = names_in(race)
    listed = ", ".join(names[each.id] for each in players)
    return [fit(f"{label}: {listed}", columns).rstrip()] if players else []


def _opponent(race: Race) -> str:
    if race.traits.rated:
        return "A rated race. It starts as soon as you are both here."
    if not race.ghost:
        return ""
    if race.ghost.kind == "bot":
        return "A bot plays a solver's line at a person's pace. This counts for no rating or board."
    return "A ghost replays a person's recorded run. This counts for no rating or board."


def headline(controller: Controller) -> str:
    me, race = controller.seat.me, controller.seat.race
    playing = sum(not each.over for each in race.standings)
    others = f"{counted(playing, 'player')} still playing." if playing else "The race is over."
    if not me or not me.over:
        return others
    own = {
        "won": f"Solved in {exact_time(me.time_ms)} and {counted(me.moves, 'move')}!",
        "resigned": _OUT_OF_MOVES if controller.ran_out_of_moves else "You resigned.",
    }.get(me.state, "Your time is up.")
    if me.place == 1 and me.moves and len(race.standings) > 1:
        own += " First place."
    return f"{own} {others}" if race.traits.has_opponents else own
