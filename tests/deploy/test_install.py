"""Installed outside the checkout, with nothing but what the package carries."""

import re
import shutil
import sys

import pytest

from tests.support.process import ServerProcess
from tests.support.programs import CHECKOUT, installed, run
from tests.support.requirements import locked_for

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def wheel(folder):
    """By way of the source distribution, from a copy that has no leftovers of earlier builds."""
    leftovers = shutil.ignore_patterns(".*", "node_modules", "build", "*.egg-info", "samedeal.db*")
    source = shutil.copytree(CHECKOUT, folder / "source", ignore=leftovers)
    run(sys.executable, "-m", "build", "--outdir", folder, source)
    shutil.rmtree(source)
    return next(folder.glob("*.whl"))


def git_url(_folder):
    installed("git")
    return f"git+{CHECKOUT.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
async def test_an_installed_server_migrates_serves_the_page_and_hosts_a_race(
    package, tmp_path, sqlite_url, visit
):
    scripts = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    run(sys.executable, "-m", "venv", scripts.parent)
    locked = CHECKOUT / "requirements.txt"
    run(scripts / "pip", "install", "--constraint", locked, package(tmp_path), cwd=tmp_path)
    assert b"race" in run(scripts / "samedeal", "--help", cwd=tmp_path)

    server = ServerProcess(sqlite_url, scripts=scripts)
    try:
        client = await visit((await server.open()).url)
        page = await client.get("/")
        assert "<title>" in page
        for file in re.findall(r'"(static/.+?\.(?:js|css|svg))"', page):
            await client.get(f"/{file}")
        await client.finish(await client.half_a_race())
        picked, _ = await client.running_race()  # the solver's process finds the package too
        assert picked.snapshot["race"]["commitment"]
        assert "Traceback" not in server.output
    finally:
        await server.discard()


@pytest.mark.parametrize(
    ("system", "machine", "python", "platforms"),
    [
        ("linux", "aarch64", "3.13", ["manylinux2014_aarch64", "manylinux_2_28_aarch64"]),
        ("linux", "x86_64", "3.13", ["musllinux_1_2_x86_64"]),
        ("darwin", "arm64", "3.11", ["macosx_14_0_arm64"]),
        ("darwin", "x86_64", "3.13", ["macosx_14_0_x86_64"]),
        ("win32", "AMD64", "3.12", ["win_amd64"]),
        ("win32", "ARM64", "3.13", ["win_arm64"]),
    ],
    ids=["linux arm64", "alpine", "macos", "macos intel", "windows", "windows arm64"],
)
def test_every_locked_dependency_has_a_wheel(system, machine, python, platforms, tmp_path):
    wanted = locked_for(system, machine)  # pip would judge the markers by this machine.
    run(
        *(sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"),
        *("--dest", tmp_path, "--python-version", python),
        *(f"--platform={platform}" for platform in platforms),
        *(f"{r.name}{r.specifier}" for r in wanted),
    )
    assert len(list(tmp_path.glob("*.whl"))) == len(wanted)
