"""Serves the browser client: one page for every address, and the files that it loads."""

import gzip
import re
from collections.abc import Awaitable, Callable
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Final

import msgspec
from aiohttp import hdrs, web

from samedeal_input import clean_word, find_link
from samedeal_server.common.clock import Clock
from samedeal_server.settings import Settings
from samedeal_server.web.client.files import MAIN, File, accepts_gzip, read_client
from samedeal_server.web.client.first_data import FirstData
from samedeal_server.web.client.shared_answers import SharedAnswers

STATIC_ROOT: Final = Path(str(files("samedeal_server.static")))
MAX_REDIRECTS: Final = 15  # Browsers follow 16 at the least.

_HTML: Final = "text/html; charset=utf-8"
_OPEN_GRAPH_TAGS: Final = re.compile(r'(?:<meta property="og:[^>]*>\s*)+')
_NOT_PAGES: Final = ("/api/", "/ws/", "/static/")


class Pages:
    def __init__(self, settings: Settings) -> None:
        self._client = read_client(STATIC_ROOT)
        self._shared = SharedAnswers(Clock())
        self._is_in_cluster = bool(settings.redis)
        self._html = self._client.html.replace("Samedeal", escape(settings.site_name))
        names = dict.fromkeys(("name", "short_name"), settings.site_name)
        manifest = msgspec.json.encode(msgspec.json.decode(self._client.manifest) | names)
        self._manifest = File("application/manifest+json", manifest, "no-cache")
        self.open_graph: Callable[[web.Request], Awaitable[dict[str, str]]] | None = None
        """A feature may set this, to give each page the properties that a chat previews it by."""

    async def static_file(self, request: web.Request) -> web.Response:
        path = request.match_info["path"]
        if file := self._manifest if path == "manifest.webmanifest" else self._client.get(path):
            return file.answer(request)
        # During a rolling upgrade another node may have this version. Each redirect to the same
        # address lets the proxy choose a node again.
        tries = request.query.get("tries", "")
        if self._is_in_cluster and self._client.is_foreign(path) and len(tries) < MAX_REDIRECTS:
            return web.Response(status=307, headers={hdrs.LOCATION: f"?tries={'i' * len(tries)}i"})
        raise web.HTTPNotFound

    async def index(self, request: web.Request) -> web.Response:
        """Serves `index.html` at any depth. Its base is relative, so it works under a sub-path."""
        link = find_link(request.path)
        module, params = self._client.route(
            "/".join(link.path) if link else request.path.strip("/")
        )
        modules = [MAIN, module] if module else [MAIN]
        html = await self._with_open_graph(request)
        if not _is_navigation(request):
            return File(_HTML, self._page(request, html, modules), "no-cache").answer(request)

        data = FirstData(request, self._shared)
        await data.read(module, params)
        body = self._page(request, html, modules + data.modules, data.script())
        # The data is one person's, and of this moment.
        headers = {"Content-Type": _HTML, "Cache-Control": "private, no-store"}
        if accepts_gzip(request):
            body, headers["Content-Encoding"] = gzip.compress(body, compresslevel=3), "gzip"
        response = web.Response(body=body, headers=headers)
        response.cookies.update(data.cookies)
        return response

    def _page(
        self, request: web.Request, html: str, modules: list[str], data: bytes = b""
    ) -> bytes:
        up = "../" * (request.rel_url.raw_path.count("/") - 1) or "./"
        preloads = "".join(
            f'<link rel="modulepreload" href="static/{self._client.version}/{module}">'
            for module in modules
        )
        html = html.replace('<base href="./"', f'<base href="{up}"', 1)
        return html.encode().replace(b"</head>", b"%s%s</head>" % (preloads.encode(), data), 1)

    async def _with_open_graph(self, request: web.Request) -> str:
        if not self.open_graph:
            return self._html
        tags = "".join(
            f'<meta property="og:{name}" content="{escape(value)}">\n    '
            for name, value in (await self.open_graph(request)).items()
        )
        return _OPEN_GRAPH_TAGS.sub(lambda _: tags, self._html, count=1)


def wants_page(request: web.Request) -> bool:
    if request.method not in ("GET", "HEAD") or request.path.startswith(_NOT_PAGES):
        return False
    # Link previews accept */*.
    link = find_link(request.path)
    is_link = not clean_word(request.path) or (link is not None and not link.server)
    return is_link or _is_navigation(request)


def _is_navigation(request: web.Request) -> bool:
    return "text/html" in request.headers.get(hdrs.ACCEPT, "")
