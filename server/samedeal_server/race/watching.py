"""Decides who may follow whose board. A board that is shown must be of no help to a rival."""

from samedeal_server.race.race import Race


def open_boards(race: Race) -> list[str]:
    """Returns the players whose boards anyone who is not playing may follow."""
    if race.config.challenge:
        return []
    if race.config.boards == "everyone" or race.status == "finished":
        return list(race.seats)
    left = [id_ for id_, seat in race.seats.items() if not (seat.has_ended or seat is race.ghost)]
    return left if race.status == "running" and len(left) == 1 else []


def boards_open_to(race: Race, viewer_id: str | None) -> list[str]:
    seat = race.seats.get(viewer_id or "")
    if seat and not seat.has_ended:
        return []
    if race.config.boards == "host" and viewer_id == race.config.host and seat is None:
        return list(race.seats)
    return open_boards(race)


def why_hidden(race: Race, viewer_id: str | None, player_id: str) -> str:
    seat = race.seats.get(viewer_id or "")
    if race.config.challenge:
        return "an attempt at a daily or an event cannot be followed"
    if seat and not seat.has_ended:
        return "nobody who is still playing in this race may follow a board"
    if player_id not in race.seats:
        return f"no player with the id {player_id[:32]!r} has a seat in this race"
    return "until the race is finished, only the board of the last player left can be followed"
