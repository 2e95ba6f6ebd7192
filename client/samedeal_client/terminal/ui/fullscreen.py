"""Runs the full-screen window that races, the queue and replays use."""

import os
import re
import sys
from collections.abc import Callable
from typing import Final

from prompt_toolkit.application import Application, get_app, run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.styles import Style
from prompt_toolkit.widgets import TextArea

from samedeal_client.terminal.controller import Controller
from samedeal_client.terminal.text import Line, clean
from samedeal_client.terminal.views.screen import race_screen

# Cards bring their own background, so they read the same in light and dark terminals.
_STYLE: Final = Style.from_dict(
    {
        "card": "bg:#eeeeee underline",
        "red": "#d70000",
        "black": "#000000",
        "fresh": "bg:#ffffaf",
        "back": "bg:#005f87 #5fafd7",
        "slot": "#808080",
        "key": "bold",
        "bar": "ansigreen",
        "you": "bold",
        "heading": "bg:#005f00 #ffffff bold",
        "offline": "bg:#ffd700 #000000 bold",
        "notice": "bold",
        "remark": "ansicyan",
        "warning": "ansired bold",
    }
)
_REDRAW_SECONDS: Final = 0.2

EXIT_KEYS: Final = ("c-c", "c-d", "<sigint>")


def has_screen() -> bool:
    is_dumb = os.environ.get("TERM", "").lower() in ("dumb", "unknown")
    return sys.stdin.isatty() and sys.stdout.isatty() and not is_dumb


def window(
    draw: Callable[[int, int], list[Line]], keys: KeyBindings, prompt: TextArea | None = None
) -> Application[None]:
    """Builds a window that calls `draw` with the rows and columns that it may fill."""

    def text() -> StyleAndTextTuples:
        size = get_app().output.get_size()
        spans: StyleAndTextTuples = []
        for line in draw(max(8, size.rows - (1 if prompt else 0)), max(20, size.columns)):
            spans += [(f"class:{style}" if style else "", clean(words)) for style, words in line]
            spans.append(("", "\n"))
        return spans[:-1]

    if not prompt:
        # Only a prompt comes with Ctrl-L. `run_in_terminal` erases the window and draws it again.
        keys.add("c-l")(lambda _: run_in_terminal(lambda: None))

    picture = Window(FormattedTextControl(text, show_cursor=False))
    return Application(
        Layout(HSplit([picture, prompt] if prompt else [picture]), focused_element=prompt),
        style=_STYLE,
        key_bindings=keys,
        full_screen=True,
        refresh_interval=_REDRAW_SECONDS,
    )


async def play_on_screen(controller: Controller) -> None:
    """Plays a race in the window until the task is cancelled."""

    def accept(buffer: Buffer) -> bool:
        app.create_background_task(controller.handle(buffer.text))
        return False

    keys = KeyBindings()
    for key in EXIT_KEYS:
        keys.add(key)(lambda _: controller.left.set())

    @keys.add("<bracketed-paste>")
    def paste(event: KeyPressEvent) -> None:
        *lines, rest = re.split(r"\r\n?|\n", event.data)
        for line in lines:
            prompt.buffer.insert_text(line)
            prompt.buffer.validate_and_handle()
        prompt.buffer.insert_text(rest)

    prompt = TextArea(height=1, prompt=" > ", multiline=False, accept_handler=accept)
    app = window(lambda rows, columns: race_screen(controller, rows, columns), keys, prompt)
    controller.seat.listeners.append(lambda _: app.invalidate())
    controller.seat.listeners.append(lambda _: controller.watching.keep_up())
    controller.watching.keep_up()
    await app.run_async()
