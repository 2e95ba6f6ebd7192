"""PgBouncer in front of the tests' own PostgreSQL."""

import socket
import subprocess
import time
from contextlib import contextmanager

from tests.support.programs import installed
from tests.support.storage.postgresql import free_port


@contextmanager
def pooled(postgresql, url, **settings):
    """Yields the same database's URL, by way of a pooler with these settings."""
    port = free_port()
    users, config = (postgresql.folder / f"pooler-{port}.{kind}" for kind in ("users", "ini"))
    users.write_text('"samedeal" ""\n')
    settings |= {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": ""}
    settings |= {"auth_type": "trust", "auth_file": users}
    lines = ["[databases]", f"* = host=127.0.0.1 port={postgresql.port}", "[pgbouncer]"]
    config.write_text("\n".join(lines + [f"{name} = {value}" for name, value in settings.items()]))
    with subprocess.Popen([installed("pgbouncer"), "-q", config], user=postgresql.user) as process:
        try:
            while not _is_listening(port):
                assert process.poll() is None, "pgbouncer did not start"
                time.sleep(0.02)
            yield url.replace(f":{postgresql.port}/", f":{port}/")
        finally:
            process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
