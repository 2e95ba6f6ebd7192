"""Reads addresses, codes and links as people type and paste them."""

import re
from urllib.parse import urlsplit

from samedeal_client.errors import BadAddress
from samedeal_input import clean_code, clean_id, find_link, plain_text


def server_url(text: str) -> str:
    """Normalises an address to have a scheme, a lower-case host and no final slash.

    An invitation's link stands for the server that it is to.
    """
    if (link := find_link(text)) and link.path == ("invite",) and link.fragment:
        text = link.server
    problem = BadAddress(
        f"{text.strip()!r} is not a server's address, such as http://127.0.0.1:8080"
    )
    text = plain_text(text).lstrip("<(\"'“‘").rstrip(">)\"'”’.,;!。")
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
    """Returns the server and the code in a link to a race. For a bare code the server is None."""
    link, code = find_link(text), clean_code(text)
    is_to_a_race = link.path[0] in ("r", "beat") and len(link.path) > 1 if link else "/" not in text
    if not is_to_a_race or not 6 <= len(code) <= 12:
        raise BadAddress(f"{text!r} is neither a race's code, of six characters, nor its link")
    return server_url(link.server) if link and link.server else None, code


def parse_run_link(text: str) -> tuple[str | None, str, str] | None:
    """Returns the server, the code and the player in a "beat my run" link, or else None."""
    link = find_link(text)
    match link and link.path:
        case ("beat", _, player):
            return *parse_link(text), player
    return None


def parse_tournament_link(text: str) -> tuple[str | None, str]:
    """Returns the server and the id in a link to a tournament. A bare id has no server."""
    link = find_link(text)
    match link and link.path:
        case ("tournaments", found, *_) if link:
            return server_url(link.server) if link.server else None, found
        case None if "/" not in text and (found := clean_id(text)):
            return None, found
    raise BadAddress(f"{text!r} is neither a tournament's id nor its link")
