"""What differs from one platform to the next."""

import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from samedeal_client.terminal.guests import GuestFile
from tests.support.lines import winning_line
from tests.support.process import SCRIPTS, run_command
from tests.support.programs import CHECKOUT
from tests.support.requirements import locked_for, wanted_on

pytestmark = pytest.mark.databases("sqlite")

DECLARED = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]


@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [
        ("linux", "x86_64", True),
        ("linux", "aarch64", True),
        ("darwin", "arm64", True),
        ("darwin", "x86_64", True),
        ("win32", "AMD64", True),
        ("win32", "ARM64", False),
        ("linux", "armv7l", False),
        ("freebsd14", "amd64", False),
    ],
)
def test_psycopgs_binary_is_asked_for_only_where_it_has_a_wheel(system, machine, has_wheel):
    """It has no source package, so asking for it anywhere else stops the install."""
    declared = wanted_on(system, machine, map(Requirement, DECLARED))
    assert "psycopg" in {each.name for each in declared}
    assert any("binary" in each.extras for each in declared) == has_wheel
    assert ("psycopg-binary" in {each.name for each in locked_for(system, machine)}) == has_wheel


@pytest.fixture
def _no_libpq(monkeypatch):
    """Importing psycopg fails as it does without libpq, since this build of it is not installed."""
    monkeypatch.setenv("PSYCOPG_IMPL", "c")


@pytest.mark.usefixtures("_no_libpq")
async def test_a_game_is_won_and_backed_up_on_sqlite_without_libpq(launch, database_url, tmp_path):
    deal, line = winning_line("freecell")
    (player,) = await (await launch(scripts=SCRIPTS)).running_race(1, deal=deal)
    await player.play(line)
    assert (await player.finished())["standings"][0]["state"] == "won"
    status, output = await run_command(
        "backup", tmp_path / "backup.db", database=database_url, scripts=SCRIPTS
    )
    assert status == 0, output


@pytest.mark.usefixtures("_no_libpq")
async def test_postgresql_without_libpq_is_refused_in_one_line():
    status, output = await run_command(
        "serve", port=0, database="postgresql:///unused", scripts=SCRIPTS
    )
    assert (status, output.count("\n")) == (1, 1), output
    assert "libpq" in output


@pytest.mark.skipif(sys.platform != "linux", reason="each system has its own place")
def test_guests_are_kept_in_the_users_data_folder_by_default(monkeypatch, tmp_path):
    monkeypatch.delenv("SAMEDEAL_HOME", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert GuestFile.from_environment().path == tmp_path / "samedeal" / "guests.json"
