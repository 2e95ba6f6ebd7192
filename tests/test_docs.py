"""The reference pages keep up with the code."""

import re
from pathlib import Path
from typing import get_args

import click
import pytest

from samedeal_client.cli import main as player_command
from samedeal_server.cli.main import main as operator_command
from samedeal_server.common.errors import ErrorCode
from samedeal_server.mounted import ENDPOINTS
from samedeal_server.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*/*.md")]}


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def words_of(command):
    """The names of its options, and of its subcommands and theirs."""
    options = (p for p in command.params if isinstance(p, click.Option))
    yield from (max(p.opts + p.secondary_opts, key=len) for p in options)
    for name, subcommand in getattr(command, "commands", {}).items():
        yield name
        yield from words_of(subcommand)


def test_every_error_code_is_explained():
    assert [
        c for c in get_args(ErrorCode) if f"`{c}`" not in PAGES[ROOT / "docs/clients/errors.md"]
    ] == []


def test_every_setting_is_listed():
    page = PAGES[ROOT / "docs/hosting/settings.md"]
    assert [name for name in Settings.__struct_fields__ if f"`{name.upper()}`" not in page] == []


def test_every_route_is_described():
    def without_names(text):
        return re.sub(r"\{\w+\}", "{}", text)

    described = without_names("".join(PAGES.values()))
    assert [e.path for e in ENDPOINTS if without_names(e.path) not in described] == []


@pytest.mark.parametrize(
    ("command", "pages"),
    [
        (player_command, ["playing/terminal"]),
        (
            operator_command,
            ["hosting/backups", "hosting/moderation", "hosting/settings", "clients/verifying"],
        ),
    ],
)
def test_every_command_and_option_is_described(command, pages):
    text = "".join(PAGES[ROOT / f"docs/{page}.md"] for page in pages)
    code = " ".join(re.findall(r"```.*?```|`.*?`", text, re.DOTALL))
    assert set(words_of(command)) - set(re.findall(r"[\w-]+", code)) <= {"--version"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_engine_example_prints_what_its_page_says(capsys):
    page = PAGES[ROOT / "docs/clients/engine.md"]
    source, output = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    exec(source, {})
    assert capsys.readouterr().out == output
