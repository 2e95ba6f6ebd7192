"""The client's sources, and its modules as a page runs them."""

from tests.support.programs import CHECKOUT

WEB = CHECKOUT / "client" / "web"


def module(path):
    """JavaScript that resolves to the exports of one of the page's modules."""
    return f'import(document.querySelector("script[src]").src).then(({{ load }}) => load("{path}"))'
