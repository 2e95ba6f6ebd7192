"""Runs the browser client's Node tests, so that `make test` covers them."""

import os
import sys
from pathlib import Path

import pytest

from tests.support.programs import installed, run

FOLDER = Path(__file__).parent
FILES = sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.test.js"))


@pytest.mark.parametrize("file", FILES)
def test_node_passes(file):
    """The spec reporter prints the failures last, which is the part that `run` shows."""
    environment = os.environ | {"TEST_PYTHON": sys.executable}
    # Node's own timeout comes before pytest's, which would leave the file's process running.
    options = ["--test", "--test-reporter=spec", "--test-timeout=150000"]
    run(installed("node"), *options, FOLDER / file, env=environment)
