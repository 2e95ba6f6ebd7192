"""The command `serve`, and the serving process: its event loop, signals and limits."""

import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Final

import click
import segno
from msgspec.structs import replace
from yarl import URL

from samedeal_server.app import open_server
from samedeal_server.cli.logs import start_logging
from samedeal_server.cli.workers import supervise
from samedeal_server.cli_options import database_option
from samedeal_server.common.clock import Clock
from samedeal_server.db.database import DatabaseUnavailable, Fenced, parse_url, without_credentials
from samedeal_server.features.deals.solver_process import SolverProcess
from samedeal_server.settings import Settings, read_settings
from samedeal_server.web.http.file_limit import raise_file_limit, warn_if_too_low
from samedeal_server.web.sharing import is_any_host, is_local, lan_url

logger = logging.getLogger(__name__)

_STOP_SECONDS: Final = 4.5
# A commit takes the GIL back some twenty times, and by default waits 5 ms for each.
_SWITCH_INTERVAL_SECONDS: Final = 0.0002
_REJOIN_SECONDS: Final = 0.5


@click.command("serve")
@click.option("--host", help="Address to listen on.  [default: 127.0.0.1]")
@click.option("--port", help="Port to listen on.  [default: 8080]")
@database_option
@click.option(
    "--workers",
    metavar="N",
    help="Processes on this port; needs Redis and PostgreSQL.  [default: 1]",
)
def serve_command(**options: str | None) -> None:
    """Migrate the database and serve races until stopped."""
    serve(read_settings(os.environ, **options))


def serve(settings: Settings) -> None:
    start_logging(settings)
    # An IPv6 address is often written as in a URL.
    hosts = {name: getattr(settings, name).strip("[]") for name in ("host", "metrics_host")}
    settings = replace(settings, **hosts)
    if settings.workers > 1:
        asyncio.run(supervise(settings, partial(_announce, settings)))
    else:
        run_node(settings, partial(_announce, settings))


def run_node(settings: Settings, on_listening: Callable[[int], None]) -> None:
    """Serves until SIGTERM or Ctrl-C. `on_listening` is called once, with the port."""
    raise_file_limit(settings)
    if sys.platform == "win32":
        asyncio.run(_serve_until_stopped(settings, on_listening))
    else:
        import uvloop

        uvloop.run(_serve_until_stopped(settings, on_listening))


async def _serve_until_stopped(settings: Settings, on_listening: Callable[[int], None]) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    # A thread that is stuck on a silent database would hold up the exit for ever.
    deadline = threading.Timer(_STOP_SECONDS, os._exit, [0])
    deadline.daemon = True

    def begin_to_stop() -> None:
        if not stop.is_set():
            stop.set()
            deadline.start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(
            number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(begin_to_stop)
        )
    has_served = False
    while not stop.is_set():
        try:
            async with open_server(settings, Clock(), SolverProcess()) as (_, port):
                _tune_garbage_collector()
                sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)
                if not has_served:
                    has_served, settings = True, replace(settings, port=port)
                    warn_if_too_low(settings)
                    on_listening(port)
                await stop.wait()
                logger.info("stopping; races go on at the next start, or on the other nodes")
        except* (Fenced, DatabaseUnavailable) as failures:
            # A node that the cluster took for dead joins again as a new one.
            if settings.redis is None or not (has_served or failures.subgroup(Fenced)):
                raise
            logger.warning("%s; joining the cluster again", failures.exceptions[0])
            await asyncio.sleep(_REJOIN_SECONDS)


def _tune_garbage_collector() -> None:
    """Avoids full collections, which walk every socket's objects and stall all races."""
    gc.unfreeze()  # A node that has rejoined must free the objects of its last run.
    gc.collect()
    gc.freeze()
    gc.set_threshold(3000, 0, 1000)  # This keeps young collections short, and full ones rare.


def _announce(settings: Settings, port: int) -> None:
    database = without_credentials(parse_url(settings.database))
    is_text = settings.log_format == "text"
    say: Callable[[str], None] = click.echo if is_text else logger.info
    shared = settings.public_url or (lan_url(settings.host, port) if settings.lan_links else None)
    host = "127.0.0.1" if is_any_host(settings.host) else settings.host
    say(f"Samedeal is at {URL.build(scheme='http', host=host, port=port)} on {database}")
    if shared:
        say(f"Others can join at {shared}")
        if is_text and sys.stdout.isatty():
            segno.make_qr(shared).terminal(compact=True)
    elif is_local(settings.host) and not is_any_host(settings.host):
        say("Only this machine can reach it. To let others in, add --host 0.0.0.0")
