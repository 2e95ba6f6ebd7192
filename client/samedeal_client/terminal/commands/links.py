"""Turns a link to any of the browser's pages into the command that does the same."""

from typing import Final

import click

from samedeal_input import Link, find_link

_BROWSER_ONLY: Final = "that link is to a page that only the browser has: open it there"


class LinkGroup(click.Group):
    """Takes a link after `join`, after the link's own command, or in place of a command."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        with_values = {
            name
            for command in self.commands.values()
            for option in command.params
            if isinstance(option, click.Option) and not option.is_flag
            for name in option.opts
        }
        return super().resolve_command(ctx, _with_link_followed(args, with_values))


def _with_link_followed(args: list[str], options_with_values: set[str]) -> list[str]:
    given, *rest = ["join", *args] if find_link(args[0]) else args
    words, options = list[str](), list[str]()
    for before, argument in zip([given, *rest], rest, strict=False):
        is_an_option = argument.startswith("--") or before.lower() in options_with_values
        (options if is_an_option else words).append(argument)
    typed = " ".join(words)
    if not (link := find_link(typed)):
        return args
    command = _command_for(link, typed)
    if given.lower() == "join" and not command:
        raise click.ClickException(_BROWSER_ONLY)
    if not command or given.lower() not in ("join", command[0]):
        return args
    return [*command, *options, *(["--server", link.server] if link.server else [])]


def _command_for(link: Link, typed: str) -> list[str] | None:
    day = ["--date", link.query["date"]] if "date" in link.query else []
    following = ["--following"] if link.query.get("following") == "true" else []
    match link.path:
        case ("r", _, "watch" | "replay" | "review" as command):
            return [command, typed]
        case ("r" | "beat", *_):
            return ["join", typed]
        case ("daily", "calendar"):
            return ["daily", "--calendar", *day]
        case ("daily", *game):
            return ["daily", *game[:1], *day]
        case ("quick", *game):
            return ["quick", *game]
        case ("leaderboards", game, "ladder"):
            return ["ladder", game]
        case ("leaderboards", *subject):
            return ["leaderboard", *subject, *day, *following]
        case ("tournaments", "new"):
            return None
        case ("tournaments", *tournament):
            return ["tournament", *tournament[:1]]
        case ("players", player):
            return ["history", "--player", player]
        case ("invite",):
            return ["accept", typed]
        case ("sign-in", *rest):
            return ["recover" if rest else "login"]
    return None
