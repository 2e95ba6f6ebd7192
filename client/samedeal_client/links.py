"""Addresses, codes and links as people type and paste them."""

import re
from urllib.parse import urlsplit

from samedeal_client.errors import BadAddress


def server_url(text: str) -> str:
    """One spelling for each server: with a scheme, in lower case and with no final slash."""
    text = text.strip()
    problem = BadAddress(f"{text!r} is not a server's address, such as http://127.0.0.1:8080")
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        usual_port = parts.port == {"http": 80, "https": 443}[parts.scheme]
    except (ValueError, KeyError):
        raise problem from None
    if not parts.hostname or parts.username is not None or re.search(r"\s", text):
        raise problem
    host = parts.netloc.rpartition(":")[0] if usual_port else parts.netloc
    return f"{parts.scheme}://{host.lower()}{parts.path.rstrip('/')}"


def parse_link(text: str) -> tuple[str | None, str]:
    """The server and the code in a race's link. A bare code names no server."""
    server, typed = None, _unwrapped(text)
    if link := re.fullmatch(r"(.+)/r/([^/?#]+)([/?#].*)?", typed, re.IGNORECASE):
        server, typed = server_url(link[1]), link[2]
    code = re.sub(r"[\s-]", "", typed).upper()
    if not re.fullmatch(r"[A-Z0-9]{6,12}", code):
        raise BadAddress(f"{text!r} is neither a race's code, of six characters, nor its link")
    return server, code


def parse_run_link(text: str) -> tuple[str, str, str] | None:
    """The server, the code and the player in a "beat my run" link. None for other text."""
    pattern = r"(.+)/beat/([^/?#]+)/(\w+)([/?#].*)?"
    if link := re.fullmatch(pattern, _unwrapped(text), re.IGNORECASE):
        return server_url(link[1]), parse_link(link[2])[1], link[3].lower()
    return None


def _unwrapped(text: str) -> str:
    return text.strip().strip("<>\"'.,")
