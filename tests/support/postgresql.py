"""A PostgreSQL cluster of the tests' own, which they may stop and start."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg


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
        self._folder = Path(tempfile.mkdtemp(prefix="samedeal-postgresql-"))
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        self._user = "nobody" if is_root else None  # PostgreSQL refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "-U", "samedeal", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.start()

    def url(self, name):
        return f"postgresql://samedeal@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        name = f"test_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self._folder} -c fsync={self._fsync}"
        self._run("pg_ctl", "start", "--wait", "-o", options, "-l", self._folder / "log")

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "--wait", "-m", mode)

    def discard(self):
        self.stop("immediate")
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        subprocess.run(
            [self._programs / program, *arguments, "-D", self._folder / "data"],
            user=self._user,
            cwd=self._folder,
            stdout=subprocess.DEVNULL,
            check=True,
        )
