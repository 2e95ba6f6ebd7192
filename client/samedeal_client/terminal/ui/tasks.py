"""Runs coroutines side by side, so that the game can wait on the player and the server at once."""

import asyncio
from collections.abc import Coroutine


async def run_until_first_done(*coroutines: Coroutine[object, object, object]) -> None:
    """Runs until one coroutine returns or raises, and cancels the others."""
    tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
