import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from samedeal_server.cli.main import main

HEAVY = {"aiohttp", "alembic", "msgspec", "prompt_toolkit", "redis", "sqlalchemy", "websockets"}


def imported_by(module, *arguments):
    program = [sys.executable, "-X", "importtime", "-c", f"from {module} import main; main()"]
    ran = subprocess.run([*program, *arguments], capture_output=True, text=True, check=True)
    return {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_import_no_heavy_module(option):
    imported = imported_by("samedeal_server.cli.main", option)
    assert "click" in imported
    assert not imported & HEAVY


def test_help_has_the_summary_of_each_command_that_it_would_run():
    context = click.Context(main)
    rows = [line.split(None, 1) for line in CliRunner().invoke(main, "--help").output.splitlines()]
    for name in main.list_commands(context):
        command = main.get_command(context, name)
        assert command.name == name
        [summary] = [row[1] for row in rows if row[:1] == [name]]
        assert command.help.startswith(summary.removesuffix("..."))
