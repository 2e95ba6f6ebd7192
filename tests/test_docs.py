"""The reference pages keep up with the code."""

import re
from pathlib import Path
from typing import get_args

import click
import pytest

from samedeal_bots.cli import main as bot_command
from samedeal_client.cli import main as player_command
from samedeal_server.cli.main import main as operator_command
from samedeal_server.common.errors import ErrorCode
from samedeal_server.mounted import ENDPOINTS
from samedeal_server.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*/*.md")]}
SOURCE_FOLDERS = (
    ".ci",
    "bench",
    "client",
    "deploy",
    "docs",
    "migrations",
    "server",
    "tests",
    "tools",
)


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", PAGES[page], re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def words_of(command):
    """The names of its options, and of its subcommands and theirs."""
    options = (p for p in command.params if isinstance(p, click.Option))
    yield from (max(p.opts + p.secondary_opts, key=len) for p in options)
    for name in getattr(command, "commands", ()):
        yield name
        yield from words_of(command.get_command(click.Context(command), name))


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
        (bot_command, ["clients/engine"]),
        (player_command, ["playing/terminal"]),
        (
            operator_command,
            [
                "hosting/backups",
                "hosting/moderation",
                "hosting/names",
                "hosting/settings",
                "hosting/site",
                "clients/verifying",
            ],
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


def named_paths(text):
    """Yields each word in backticks or a code block that looks like a source file or folder."""
    code = " ".join(re.findall(r"```.*?```|`.*?`", text, re.DOTALL))
    for word in re.split(r"[\s`=]+", code):
        has_ending = word.endswith(("/", ".py", ".js", ".ts", ".css", ".html", ".toml", ".yml"))
        in_source = "/" in word and word.split("/")[0] in SOURCE_FOLDERS
        if re.fullmatch(r"\.?\w[\w./-]*", word) and (has_ending or in_source):
            yield word.rstrip("/")


@pytest.fixture(scope="module")
def source_paths():
    nested = (path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*"))
    files = (path for path in [*ROOT.iterdir(), *nested] if path.is_file())
    # Folders come from their files, since a move leaves the old folder behind with its cache.
    kept = [path for path in files if not {"__pycache__", "node_modules"} & set(path.parts)]
    return {part for path in kept for part in (path, *path.parents)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_named_source_path_exists(page, source_paths):
    """A page may leave out the leading folders of a path."""
    named = set(named_paths(PAGES[page])) - {"bot.py", "race_bot.py"}  # The reader writes these.
    assert [name for name in named if not any(path.match(name) for path in source_paths)] == []
