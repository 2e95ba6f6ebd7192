"""Serves the browser client, which is small enough to hold in memory."""

import gzip
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Final

from aiohttp import hdrs, web

from samedeal_input import clean_word, find_link

STATIC_ROOT: Final = Path(str(files("samedeal_server.static")))

_CONTENT_TYPES: Final = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}
_OPEN_GRAPH_TAGS: Final = re.compile(r'(?:<meta property="og:[^>]*>\s*)+')
_NOT_PAGES: Final = ("/api/", "/ws/", "/static/")


@dataclass(frozen=True)
class _File:
    content_type: str
    body: bytes
    gzipped: bytes | None
    tag: str


class Pages:
    def __init__(self) -> None:
        self._files = _read_files(STATIC_ROOT)
        self._html = self._files["index.html"].body.decode()
        self.open_graph: Callable[[web.Request], Awaitable[dict[str, str]]] | None = None
        """A feature may set this, to give each page the properties that a chat previews it by."""

    async def static_file(self, request: web.Request) -> web.Response:
        if file := self._files.get(request.match_info["path"]):
            return _answer(request, file)
        raise web.HTTPNotFound

    async def index(self, request: web.Request) -> web.Response:
        """Serves `index.html` at any depth. Its base is relative, so it works under a sub-path."""
        html = self._html
        if self.open_graph:
            tags = "".join(
                f'<meta property="og:{name}" content="{escape(value)}">\n    '
                for name, value in (await self.open_graph(request)).items()
            )
            html = _OPEN_GRAPH_TAGS.sub(lambda _: tags, html, count=1)
        up = "../" * (request.rel_url.raw_path.count("/") - 1) or "./"
        body = html.replace('<base href="./"', f'<base href="{up}"', 1).encode()
        # The page fits in a connection's first packets, so compressing it would save no time.
        return _answer(request, _prepared("text/html", body, compress=False))


def wants_page(request: web.Request) -> bool:
    if request.method not in ("GET", "HEAD") or request.path.startswith(_NOT_PAGES):
        return False
    # Link previews accept */*.
    link = find_link(request.path)
    is_link = not clean_word(request.path) or (link is not None and not link.server)
    return is_link or "text/html" in request.headers.get(hdrs.ACCEPT, "")


@cache
def _read_files(root: Path) -> dict[str, _File]:
    return {
        path.relative_to(root).as_posix(): _prepared(
            _CONTENT_TYPES[path.suffix], path.read_bytes(), compress=path.suffix != ".png"
        )
        for path in root.rglob("*")
        if path.suffix in _CONTENT_TYPES
    }


def _prepared(content_type: str, body: bytes, *, compress: bool) -> _File:
    gzipped = gzip.compress(body) if compress else None
    return _File(content_type, body, gzipped, f'W/"{sha256(body).hexdigest()[:16]}"')


def _answer(request: web.Request, file: _File) -> web.Response:
    headers = {"ETag": file.tag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if file.tag in request.headers.get(hdrs.IF_NONE_MATCH, ""):
        return web.Response(status=304, headers=headers)
    body = file.body
    if file.gzipped and "gzip" in request.headers.get(hdrs.ACCEPT_ENCODING, ""):
        body, headers["Content-Encoding"] = file.gzipped, "gzip"
    charset = None if file.content_type == "image/png" else "utf-8"
    return web.Response(body=body, headers=headers, content_type=file.content_type, charset=charset)
