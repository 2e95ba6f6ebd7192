"""The `samedeal` command as a process of its own: its encoding, output and exit status."""

import socket


async def test_a_narrow_encoding_shows_suits_as_letters_and_loses_no_name(account):
    account.environment["PYTHONIOENCODING"] = "ascii"
    played = await account.run_process(
        "solo", "freecell", "--deal", "1", "--name", "札", lines=["resign"]
    )
    assert "JD    2D    9H    JC" in played
    assert "\\u672d" in played
    assert played.isascii()
    (line,) = (
        await account.run_process("login", "North", lines=["pässword"], status=1)
    ).splitlines()
    assert "encoding" in line


async def test_a_wrong_code_gets_one_line_and_makes_no_guest(account):
    (line,) = (await account.run_process("join", "zzz-zzz", status=1)).splitlines()
    assert "ZZZZZZ" in line
    assert not account.home.exists()


async def test_an_unreachable_server_gets_one_line(account):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        (line,) = (
            await account.run_process("--server", url, "solo", "athena", status=1)
        ).splitlines()
    assert line.startswith(f"Error: cannot reach {url}")


async def test_the_process_exits_while_its_input_is_still_open(account):
    process = await account.start_process("solo", "athena", "--deal", "1")
    process.stdin.write(b"d\nq\n")
    assert "To come back" in (await process.stdout.read()).decode()
    assert await process.wait() == 0
    process.stdin.close()
