"""This is the terminal game.

A command in `commands/` gets a `TerminalSession`, and prints its answer or starts a loop in `ui/`.
During a race the loop passes each typed line to the `Controller`, and shows the lines of text that
`views/` builds from the controller's state.
"""
