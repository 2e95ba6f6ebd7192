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
    run(installed("node"), "--test", "--test-reporter=spec", FOLDER / file, env=environment)
