"""The client's files, which are small enough to hold in memory.

Code has only addresses that begin with a hash, and is cached for good. All bundles share one hash,
so a page can never run modules of two versions.
"""

import gzip
import re
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Final

from aiohttp import hdrs, web

from samedeal_server.web.client.linker import Linker, stripped_script, stripped_styles

MAIN: Final = "main.js"
REST: Final = "rest.js"
"""Names the bundle of all that the main one leaves out."""

_FOR_GOOD: Final = "public, max-age=31536000, immutable"
_FOR_A_DAY: Final = "public, max-age=86400"
_COMPILE_AT_ONCE: Final = "//# allFunctionsCalledOnLoad\n"
"""Has V8 compile a bundle in the background, and not each function when it is first called.

The main bundle goes without, since every first screen waits for it and uses only a part.
"""
_CONTENT_TYPES: Final = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}
_HASHED: Final = re.compile(r"([0-9a-f]{12})/[\w/-]+\.(?:js|css)")
_ROUTE: Final = re.compile(r'path: /(.+)/,\s+load: \(\) => import\("\.\./(.+?)"\)')


@dataclass(frozen=True)
class File:
    content_type: str
    body: bytes
    cache_control: str

    @cached_property
    def digest(self) -> str:
        return sha256(self.body).hexdigest()[:12]

    def answer(self, request: web.Request) -> web.Response:
        tag = f'W/"{self.digest}"'
        headers = {"ETag": tag, "Cache-Control": self.cache_control, "Vary": "Accept-Encoding"}
        if tag in request.headers.get(hdrs.IF_NONE_MATCH, ""):
            return web.Response(status=304, headers=headers)
        body, headers["Content-Type"] = self.body, self.content_type
        if self.content_type != "image/png" and accepts_gzip(request):
            body, headers["Content-Encoding"] = self._gzipped, "gzip"
        return web.Response(body=body, headers=headers)

    @cached_property
    def _gzipped(self) -> bytes:
        return gzip.compress(self.body, compresslevel=6)


class ClientFiles:
    def __init__(self, root: Path) -> None:
        paths = {path.relative_to(root).as_posix(): path for path in root.rglob("*.*")}
        self._files = {
            name: _file(name, path.read_bytes(), _FOR_A_DAY)
            for name, path in paths.items()
            if path.suffix in (".svg", ".png")
        }
        sources = {
            name: path.read_text("utf-8")
            for name, path in paths.items()
            if path.suffix in (".js", ".css")
        }
        self.manifest = paths["manifest.webmanifest"].read_text("utf-8")
        self.html = paths["index.html"].read_text("utf-8")
        for name, strip in ("loader.js", stripped_script), ("base.css", stripped_styles):
            file = _file(name, strip(sources.pop(name)).encode(), _FOR_GOOD)
            self._files[f"{file.digest}/{name}"] = file
            self.html = self.html.replace(f'"static/{name}"', f'"static/{file.digest}/{name}"')
        self._routes = [
            (re.compile(pattern.replace("(?<", "(?P<")), module)
            for pattern, module in _ROUTE.findall(sources["app/routes.js"])
        ]
        self._routes.append((re.compile("^overlay$"), "pages/overlay.js"))
        self._linker = Linker(sources)
        self._main = self._linker.closure(MAIN)
        self.version = sha256((self._bundle(MAIN) + self._bundle(REST)).encode()).hexdigest()[:12]

    def get(self, path: str) -> File | None:
        """Finds the file at a path below `static/`. A bundle is made when it is first asked for."""
        version, _, entry = path.partition("/")
        is_entry = entry == REST or (entry.endswith(".js") and entry in self._linker.modules)
        if path not in self._files and version == self.version and is_entry:
            self._files[path] = _file(entry, self._bundle(entry).encode(), _FOR_GOOD)
        return self._files.get(path)

    def is_foreign(self, path: str) -> bool:
        """Returns whether a path below `static/` could be another version's code."""
        match = _HASHED.fullmatch(path)
        return match is not None and match[1] != self.version

    def route(self, path: str) -> tuple[str | None, dict[str, str]]:
        """Returns the module and the parameters that the client's router finds for a path."""
        for pattern, module in self._routes:
            if match := pattern.match(path):
                return module, {name: part for name, part in match.groupdict().items() if part}
        return None, {}

    def _bundle(self, entry: str) -> str:
        paths = set(self._linker.modules) if entry == REST else self._linker.closure(entry)
        if entry == MAIN:
            return self._linker.bundle(paths)
        return _COMPILE_AT_ONCE + self._linker.bundle(paths - self._main)


@cache
def read_client(root: Path) -> ClientFiles:
    return ClientFiles(root)


def accepts_gzip(request: web.Request) -> bool:
    return "gzip" in request.headers.get(hdrs.ACCEPT_ENCODING, "")


def _file(name: str, body: bytes, cache_control: str) -> File:
    return File(_CONTENT_TYPES[PurePosixPath(name).suffix], body, cache_control)
