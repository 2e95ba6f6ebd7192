"""A PostgreSQL cluster of the tests' own, which they may stop and start."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg

GUARDED_ROLE = "guarded"
"""The one role that needs a password, once a test has made it."""


def find_programs():
    """The folder that holds `initdb`, or None. Debian keeps it off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    return initdb and Path(initdb).parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class PostgreSQL:
    def __init__(self, programs, *, fsync=False):
        self.port = free_port()
        self._programs, self._fsync = programs, "on" if fsync else "off"
        self._numbers = itertools.count(1)
        self.folder = Path(tempfile.mkdtemp(prefix="samedeal-postgresql-"))
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        self.user = "nobody" if is_root else None  # PostgreSQL refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "-U", "samedeal", "-A", "trust", "-E", "UTF8", "--no-sync")
        rules = self.folder / "data" / "pg_hba.conf"
        rules.write_text(f"host all {GUARDED_ROLE} 127.0.0.1/32 md5\n" + rules.read_text())
        self.start()

    def url(self, name):
        return f"postgresql://samedeal@127.0.0.1:{self.port}/{name}"

    def new_database(self, options=""):
        name = f"test_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync={self._fsync}"
        options += " -c autovacuum=off -c jit=off"
        self._run("pg_ctl", "start", "--wait", "-o", options, "-l", self.folder / "log")

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "--wait", "-m", mode)

    def discard(self):
        self.stop("immediate")
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        subprocess.run(
            [self._programs / program, *arguments, "-D", self.folder / "data"],
            user=self.user,
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            check=True,
        )
