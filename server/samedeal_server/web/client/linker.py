"""Joins the client's modules and style sheets into bundles, so that installing needs no Node.

A bundle maps each path to a function that runs the module and returns its exports, or to the text
of a style sheet. `loader.js` runs them. The sources are formatted by Biome and use only named
imports and exports, so patterns are enough to read them. A test checks the result with esbuild.
"""

import json
import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Final

_STYLES: Final = re.compile(r'^/\*\* @styles "([^"]+)" \*/$', re.MULTILINE)
_JS_COMMENT: Final = re.compile(r"/\*\*.*?\*/|^ *//[^\n]*", re.DOTALL | re.MULTILINE)
_CSS_COMMENT: Final = re.compile(r"/\*.*?\*/", re.DOTALL)
_FROM: Final = re.compile(r'^(import|export) \{([^}]*)\} from "([^"]+)";$', re.MULTILINE)
_EXPORT: Final = re.compile(r"^export ((?:async function|function\*?|class|const) (\w+))", re.M)
_LAZY: Final = re.compile(r'\bimport\("([^"]+)"\)')
_UNLINKED: Final = re.compile(r"^(?:import|export) .*|\bimport(?:\(|\.meta).*", re.MULTILINE)


class LinkError(Exception):
    """A module uses a form of import or export that cannot be linked, or names a missing file."""


@dataclass(frozen=True)
class Module:
    definition: str
    imports: tuple[str, ...] = ()


class Linker:
    def __init__(self, sources: Mapping[str, str]) -> None:
        self.modules = {
            path: _script(path, text, sources)
            if path.endswith(".js")
            else Module(json.dumps(stripped_styles(text)))
            for path, text in sources.items()
        }
        # This raises on a cycle, whose modules would each need the other's exports first.
        TopologicalSorter({path: each.imports for path, each in self.modules.items()}).prepare()

    def closure(self, entry: str) -> set[str]:
        """Returns the module and all that it needs at once, which leaves out lazy imports."""
        found, waiting = set[str](), [entry]
        while waiting:
            if (path := waiting.pop()) not in found:
                found.add(path)
                waiting += self.modules[path].imports
        return found

    def bundle(self, paths: Iterable[str]) -> str:
        rows = "".join(f'"{path}":{self.modules[path].definition},\n' for path in sorted(paths))
        return f"export default {{\n{rows}}};\n"


def stripped_script(text: str) -> str:
    return _unindented(_JS_COMMENT.sub("", text))


def stripped_styles(text: str) -> str:
    return _unindented(_CSS_COMMENT.sub("", text))


def _unindented(text: str) -> str:
    lines, is_in_template = [], False
    for line in text.split("\n"):
        if is_in_template or (line := line.lstrip()):
            lines.append(line)
        is_in_template ^= line.count("`") % 2 == 1
    return "\n".join(lines)


def _script(path: str, text: str, sources: Mapping[str, str]) -> Module:
    imports: list[str] = []
    exports: list[str] = []

    def resolved(specifier: str) -> str:
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), specifier))
        if target not in sources:
            raise LinkError(f"{path} imports {specifier}, which does not exist")
        return target

    def imported(specifier: str) -> str:
        imports.append(resolved(specifier))
        return f'$run("{imports[-1]}");'

    def bound(match: re.Match[str]) -> str:
        keyword, names, specifier = match.groups()
        if keyword == "export":
            exports.extend(re.findall(r"(\w+)\s*(?:,|$)", names))
        return f"const{{{''.join(names.replace(' as ', ':').split())}}}={imported(specifier)}"

    def exported(match: re.Match[str]) -> str:
        exports.append(match[2])
        return match[1]

    code = stripped_script(_STYLES.sub(lambda match: imported(match[1]), text))
    code = _EXPORT.sub(exported, _FROM.sub(bound, code))
    code = _LAZY.sub(lambda match: f'$load("{resolved(match[1])}")', code)
    if unlinked := _UNLINKED.search(code):
        raise LinkError(f"{path} may use only named imports and exports: {unlinked[0]}")
    return Module(f"($run,$load)=>{{\n{code}\nreturn{{{','.join(exports)}}}}}", tuple(imports))
