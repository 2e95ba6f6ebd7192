"""Lets the processes beside the server give way to it."""

import sys
from typing import Final

import psutil

_NICENESS: Final = 10
"""Gives about a tenth of a contested core: players come first, yet the work still gets done."""


def lower_priority() -> None:
    process = psutil.Process()
    if sys.platform == "win32":
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        process.nice(max(process.nice(), _NICENESS))
