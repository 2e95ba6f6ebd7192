"""Defines the shared options, and runs each async command with a `TerminalSession`."""

import functools
import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any, Final

import click

from samedeal_client.errors import ApiError, ClientError, SignedOut
from samedeal_client.models import Deal
from samedeal_client.terminal.guests import GuestFile
from samedeal_client.terminal.session import DEFAULT_SERVER, TerminalSession
from samedeal_client.terminal.text import clean
from samedeal_input import clean_date, clean_id, clean_number, clean_word, plain_text

_MAX_DEAL_NUMBER: Final = 2**33 - 1

SERVER_HELP: Final = f"The server's address.  [env: SAMEDEAL_SERVER; default: {DEFAULT_SERVER}]"
NAME_HELP: Final = "Who you are. Each name is a guest of its own.  [env: SAMEDEAL_NAME]"


def with_session(command: Callable[..., Awaitable[None]]) -> Callable[..., object]:
    """Passes the command a session, and adds --server and --name, which may also precede it."""

    @click.option("--server", metavar="URL", help=SERVER_HELP)
    @click.option("--name", metavar="NAME", help=NAME_HELP)
    @functools.wraps(command)
    def run(server: str | None, name: str | None, **arguments: Any) -> object:
        root = click.get_current_context().find_root()
        standard = (arguments.pop("notation", None) or root.params["notation"]) == "standard"
        address = server or root.params["server"] or DEFAULT_SERVER
        guests = GuestFile.from_environment()

        async def run_command() -> None:
            with _as_click_errors():
                session = TerminalSession(address, name or root.params["name"], guests, standard)
                try:
                    await command(session, **arguments)
                except SignedOut:
                    # These two calls raise with the cause, which is a ban or a sign-out.
                    await session.resume_guest()
                    await session.require_profile()
                    if not session.site.admitted:
                        raise _not_invited(session) from None
                    raise
                except ApiError as error:
                    if error.code == "not_invited":
                        raise _not_invited(session) from None
                    raise

        return root.obj(run_command())

    return run


def _not_invited(session: TerminalSession) -> ClientError:
    return ClientError(
        f"{session.client.server} is private. With an invitation: samedeal accept LINK. "
        f"With an account there: {session.command('login', named=False)}"
    )


@contextmanager
def _as_click_errors() -> Iterator[None]:
    """Turns the errors that a player can act on into one line and exit status 1."""
    try:
        yield
    except ClientError as error:
        raise click.ClickException(clean(str(error))) from None
    except UnicodeError as error:
        problem = f"the input is not text in this terminal's encoding ({error})"
        raise click.ClickException(problem) from None


def words(name: str, metavar: str, *, required: bool = False) -> Callable[[Any], Any]:
    """Declares an argument that may contain spaces without quotes."""
    return click.argument(
        name,
        nargs=-1,
        metavar=metavar,
        required=required,
        callback=lambda _context, _parameter, parts: " ".join(parts),
    )


def deal(text: str) -> Deal:
    if re.fullmatch(r"[0-9a-f]{32}", seed := clean_id(text)):
        return Deal(seed=seed)
    if (number := clean_number(text)) and number <= _MAX_DEAL_NUMBER:
        return Deal(number=number)
    raise click.BadParameter(
        f"give a number from 1 to {_MAX_DEAL_NUMBER}, or a seed of 32 hex digits"
    )


def duration(text: str) -> int:
    typed, seconds = plain_text(text).lower(), 0
    if minutes_and_seconds := re.fullmatch(r"(\d{1,4}):(\d\d)", typed):
        seconds = 60 * int(minutes_and_seconds[1]) + int(minutes_and_seconds[2])
    elif amount := re.fullmatch(r"(\d{1,6}) ?(|s|sec|m|min|h)", typed):
        seconds = int(amount[1]) * {"m": 60, "h": 3600}.get(amount[2][:1], 1)
    if not 1 <= seconds <= 24 * 3600:
        raise click.BadParameter("give a time of up to 24h, such as 90s or 10m")
    return seconds


def seats(text: str) -> int | None:
    if clean_word(text) == "any":
        return None
    if (count := clean_number(text)) and count <= 100:
        return count
    raise click.BadParameter("give a number from 1 to 100, or 'any'")


def number_up_to(maximum: int) -> Callable[[object], int]:
    def number(text: object) -> int:
        if (value := clean_number(str(text))) and value <= maximum:
            return value
        raise click.BadParameter(f"give a number from 1 to {maximum}")

    return number


def move_number(text: str) -> int:
    if (number := clean_number(text)) is not None:
        return number
    raise click.BadParameter("give a move's number, or 0 for the deal")


def day(text: str) -> date:
    if found := clean_date(text):
        return found
    raise click.BadParameter("give a date as YYYY-MM-DD")


_deal_option: Final = click.option(
    "--deal", type=deal, metavar="NUMBER", help="A deal's number or seed. It is then unranked."
)
_layout_option: Final = click.option(
    "--layout",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file with a position to play, such as a board of fc-solve. It is unranked.",
)
_reading_option: Final = click.option(
    "--reading",
    type=number_up_to(9),
    metavar="N",
    help="Which way to read a layout that can be read in several.",
)
_grade_option: Final = click.option(
    "--grade",
    type=click.Choice(["easy", "medium", "hard"], case_sensitive=False),
    help="How hard the deal should be.",
)
_time_limit_option: Final = click.option(
    "--time-limit", type=duration, metavar="TIME", help="Such as 90s, 10m or 1h."
)
_auto_option: Final = click.option(
    "--auto/--no-auto", default=True, help="Play safe cards to the foundations.  [default: auto]"
)
link_argument: Final = words("link", "CODE-OR-LINK", required=True)
take_over_option: Final = click.option(
    "--take-over", is_flag=True, help="Take your seat from another terminal."
)
limit_option: Final = click.option(
    "--limit",
    type=number_up_to(100),
    default=20,
    metavar="N",
    show_default=True,
    help="Rows to show, up to 100.",
)
player_option: Final = click.option(
    "--player", metavar="WHO", help="A recent opponent's name, or anyone's id, in place of you."
)


def notation_option(envvar: str | None = None) -> Callable[[Any], Callable[..., Any]]:
    return click.option(
        "--notation",
        envvar=envvar,
        type=click.Choice(["short", "standard"], case_sensitive=False),
        help="How moves are typed: 3c and 3f, or the standard 3a and 3h.  [env: SAMEDEAL_NOTATION]",
    )


def move_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return notation_option()(_auto_option(command))


def new_race_options(command: Callable[..., Any]) -> Callable[..., Any]:
    command = _grade_option(_time_limit_option(move_options(command)))
    return _deal_option(_layout_option(_reading_option(command)))
