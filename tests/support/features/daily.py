"""Playing dailies on a server whose clock is frozen, so that times are exact."""

from datetime import date
from itertools import product

from samedeal_server.features.challenges.service import Challenges

DAY = 24 * 60 * 60


async def attempt(server, guest, game="freecell"):
    """The socket of an attempt that has just started."""
    code = (await server.post(f"/api/daily/{game}", by=guest))["code"]
    return (await server.start(code, guest))[0]


async def play_daily(server, guest, game="freecell", **how):
    return await play_out(server, await attempt(server, guest, game), **how)


async def play_out(server, socket, *, seconds=0, moves=None):
    """Thinks for `seconds`, then wins, or resigns after `moves`. Returns the attempt's code."""
    server.clock.advance(seconds)
    await socket.play((await server.winning_line(socket.code))[:moves])
    if moves is not None:
        await socket.send({"type": "resign"})
    await socket.finished()
    await socket.close()
    return socket.code


async def pass_days(server, days=1):
    server.clock.step(days * DAY)
    await server.services[Challenges].settle()


_SAME_PERIOD = {
    "day": lambda day: day,
    "week": lambda day: day.isocalendar()[:2],
    "month": lambda day: (day.year, day.month),
    "all": lambda day: None,
}


async def shown_totals(server, days):
    """Each player's points, games and wins on each overall board that contains one of the days."""
    shown = {}
    for period, day in product(_SAME_PERIOD, days):
        board = await server.get(f"/api/leaderboards/overall/{period}?date={day}&limit=100")
        shown[period, day] = {
            each["player"]: (each["points"], each["played"], each["won"])
            for each in board["entries"]
        }
    return shown


async def recounted(server, days):
    """The same, added up from the stored results."""
    counted = await server.sql(
        "SELECT player_id, day, points, results.state FROM results JOIN challenges "
        "ON challenges.id = challenge_id WHERE held_code IS NULL AND day IS NOT NULL"
    )
    boards = {}
    for (period, key), day in product(_SAME_PERIOD.items(), days):
        board = boards[period, day] = {}
        for player, played_on, points, state in counted:
            if key(date.fromisoformat(str(played_on))) == key(day):
                so_far, played, won = board.get(player, (0, 0, 0))
                board[player] = (so_far + points, played + 1, won + (state == "won"))
    return boards
