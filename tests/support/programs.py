"""Other people's programs."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def installed(name):
    """Its path. Debian keeps nginx off the PATH of anyone but root."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return path or missing(f"{name} is not installed")


def run(*command, **options):
    """The standard output of a command that must succeed."""
    done = subprocess.run(list(map(str, command)), capture_output=True, **options)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")[-4000:]
    return done.stdout
