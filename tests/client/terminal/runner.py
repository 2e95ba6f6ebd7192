"""Runs the `samedeal` command for a test, which types lines and reads what it prints."""

import asyncio
import os
import sys


class Terminal:
    """A running `samedeal` whose input and output are pipes."""

    def __init__(self, process):
        self.process = process
        self.output = ""

    def type(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines).encode())

    async def line_with(self, text):
        while line := (await self.process.stdout.readline()).decode():
            self.output += line
            if text in line:
                return line
        raise AssertionError(f"{text!r} never came in:\n{self.output}")

    async def end(self, status=0):
        """Ends the input, and returns all that was printed."""
        self.process.stdin.close()
        self.output += (await self.process.stdout.read()).decode()
        assert await self.process.wait() == status, self.output
        return self.output


class Account:
    """One person's account on a machine, with its remembered guests."""

    def __init__(self, server, home):
        self.home = home
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("SAMEDEAL")}
        self.environment |= {
            "SAMEDEAL_SERVER": server,
            "SAMEDEAL_HOME": str(home),
            "PYTHONUTF8": "1",
        }
        self.processes = []

    async def open(self, *arguments):
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", "from samedeal_client.cli import main; main()", *arguments),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            env=self.environment,
        )
        self.processes.append(process)
        return Terminal(process)

    async def run(self, *arguments, lines=(), status=0):
        terminal = await self.open(*arguments)
        terminal.type(*lines)
        return await terminal.end(status)
