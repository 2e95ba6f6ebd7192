"""The entry point of `samedeal-server`. A command's module is imported only when it is run."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pkgutil import resolve_name
from typing import Final, cast

import click

from samedeal_server.common.urls import may_hold_password

_COMMANDS: Final = {
    "backup": "cli.backups:backup",
    "blocklist": "features.blocklist.cli:blocklist_commands",
    "copy": "cli.backups:copy",
    "moderation": "features.moderation.cli:moderation_commands",
    "invite": "features.admission.cli:invite_command",
    "player": "features.moderation.cli:player_commands",
    "restore": "cli.backups:restore",
    "result": "features.moderation.cli:result_commands",
    "serve": "cli.serve:serve_command",
    "verify": "features.replays.cli:verify_command",
}
# The context's object of every other command is the `Hooks`, for which all features are imported.
_WITHOUT_HOOKS: Final = ("backup", "blocklist", "copy", "invite", "restore", "verify")


def _docstring(command: str) -> str | None:
    """Reads a command's help from its source, since importing them all takes a second."""
    module, function = _COMMANDS[command].split(":")
    source = files("samedeal_server").joinpath(f"{module.replace('.', '/')}.py").read_bytes()
    functions = {n.name: n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef)}
    return ast.get_docstring(functions[function])


def _fixable_errors() -> tuple[type[Exception], ...]:
    from samedeal_server.db.database import StorageError
    from samedeal_server.settings import BadSetting

    return BadSetting, StorageError, OSError


@contextmanager
def _keeping_passwords_out() -> Iterator[None]:
    """Replaces an error that would print a misplaced database URL, and with it a password."""
    try:
        yield
    except click.ClickException as error:
        if may_hold_password(error.format_message()):
            raise click.UsageError("a URL is in the wrong place; write --database URL") from None
        raise


class _Commands(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        return cast(click.Command, resolve_name(f"samedeal_server.{_COMMANDS[cmd_name]}"))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        summaries = [click.Command(name, help=_docstring(name)) for name in _COMMANDS]
        click.Group(commands=summaries).format_commands(ctx, formatter)

    def invoke(self, ctx: click.Context) -> None:
        """Reports an error that the operator can fix as one line, not as a traceback."""
        try:
            with _keeping_passwords_out():
                super().invoke(ctx)
        except* _fixable_errors() as failures:
            cause = str(failures.exceptions[0])
        else:
            return
        # Before Python 3.11.4, what is raised inside `except*` comes out wrapped in a group.
        raise click.ClickException(cause)


# Click lists these placeholders' names, and suggests them for a mistyped one.
@click.group(cls=_Commands, commands=[click.Command(name) for name in _COMMANDS])
@click.version_option(package_name="samedeal")
@click.pass_context
def main(context: click.Context) -> None:
    """Host solitaire races."""
    if context.invoked_subcommand not in _WITHOUT_HOOKS:
        from samedeal_server.mounted import HOOKS

        context.obj = HOOKS
