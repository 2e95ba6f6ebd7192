"""Writes a daily's result in a few lines for a chat. They name no card and no move."""

from datetime import date
from typing import Final

from samedeal_engine.rules import Rules
from samedeal_server.race.standings import Standing

_SQUARES: Final = 10


def share_text(
    rules: Rules, day: date, standing: Standing, points: int, players: int, streak: int
) -> str:
    filled = _SQUARES * standing.score // rules.cards
    if standing.state == "won":
        outcome = f"Won in {clock_time(standing.time_ms or 0)}"
    else:
        outcome = f"{standing.score} of {rules.cards} cards home"
    if standing.held_code:
        figures = ["Held off the leaderboard"]
    else:
        figures = [f"#{standing.place} of {players}", f"{points} points"]
    if streak > 1:
        figures.append(f"{streak}-day streak")
    bar = "🟩" * filled + "⬜" * (_SQUARES - filled)
    return f"Samedeal {rules.name} {day}\n{bar} {outcome}\n{' · '.join(figures)}"


def clock_time(ms: int) -> str:
    minutes, seconds = divmod(ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
