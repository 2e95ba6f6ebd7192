import json
import re

import pytest

from samedeal_server.web.client.linker import Linker, LinkError, stripped_script, stripped_styles
from tests.browser.support.client import WEB
from tests.support.programs import CHECKOUT, installed, missing, run

ESBUILD = CHECKOUT / "node_modules" / ".bin" / "esbuild"
RUN_MAIN = """
const run = (path) => definitions[path](run, async (lazy) => run(lazy));
console.log(await run("main.js").answer());
"""


def test_a_bundle_runs_as_its_modules_would_and_leaves_lazy_ones_out():
    linker = Linker(
        {
            "main.js": 'import {\n  one,\n  two as deux,\n} from "./a/all.js";\n'
            '/** @type {import("./types.js").Nothing} */\n'
            "export async function answer() {\n"
            '  return one + deux() + (await import("./lazy.js")).Four.n;\n}',
            "a/all.js": 'export { one } from "../one.js";\nexport const two = () => 2;',
            "one.js": "export const one = 1;",
            "lazy.js": "export class Four {\n  static n = 4;\n}",
        }
    )
    assert linker.closure("main.js") == {"main.js", "a/all.js", "one.js"}
    program = linker.bundle(linker.modules).replace("export default", "const definitions =")
    output = run(installed("node"), "--input-type=module", input=(program + RUN_MAIN).encode())
    assert output == b"7\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("export default 1;", "only named"),
        ("export let count = 0;", "only named"),
        ('import * as all from "./main.js";', "only named"),
        ("const page = import(name);", "only named"),
        ('import { a } from "./gone.js";', "gone.js, which does not exist"),
        ('/** @styles "./gone.css" */', "gone.css, which does not exist"),
    ],
)
def test_what_cannot_be_linked_is_named(source, message):
    with pytest.raises(LinkError, match=f"main.js .*{message}"):
        Linker({"main.js": source})


def test_stripping_changes_no_file_of_the_client(tmp_path):
    """A real parser minifies each file to the same text with and without it."""
    if not ESBUILD.exists():
        missing("esbuild is not installed: run `npm ci`")
    sources = [path for path in WEB.rglob("*") if path.suffix in (".js", ".css")]
    copies = []
    for number, path in enumerate(sources):
        text = path.read_text("utf-8")
        strip = stripped_script if path.suffix == ".js" else stripped_styles
        for kind, content in ("whole", text), ("stripped", strip(text)):
            copies.append(tmp_path / f"{number}-{kind}{path.suffix}")
            copies[-1].write_text(content, "utf-8")
    run(ESBUILD, *copies, "--minify-whitespace", "--log-level=error", f"--outdir={tmp_path}/out")
    for number, path in enumerate(sources):
        whole, stripped = (
            (tmp_path / "out" / f"{number}-{kind}{path.suffix}").read_text("utf-8")
            for kind in ("whole", "stripped")
        )
        assert stripped == whole, path


def test_each_module_keeps_the_imports_and_exports_that_a_real_parser_finds(tmp_path):
    """Patterns would miss a second name in one `const`, and find an import inside a string."""
    if not ESBUILD.exists():
        missing("esbuild is not installed: run `npm ci`")
    paths = {
        p.relative_to(WEB).as_posix(): p for p in WEB.rglob("*") if p.suffix in (".js", ".css")
    }
    del paths["loader.js"]
    linker = Linker({name: path.read_text("utf-8") for name, path in paths.items()})
    scripts = [name for name in paths if name.endswith(".js")]
    report = tmp_path / "report.json"
    options = "--format=esm", "--log-level=error", f"--outdir={tmp_path}", f"--metafile={report}"
    run(ESBUILD, *scripts, *options, cwd=WEB)
    outputs = json.loads(report.read_text("utf-8"))["outputs"].values()
    assert len(outputs) == len(scripts)
    for parsed in outputs:
        name = parsed["entryPoint"]
        definition = linker.modules[name].definition
        exports = re.findall(r"\w+", definition.rpartition("return")[2])
        assert sorted(exports) == sorted(parsed["exports"]), name
        imports = re.findall(r'\$(?:run|load)\("[^"]+\.js"\)', definition)
        assert len(imports) == len(parsed["imports"]), name
    # One top-level `await`, or a name that is both imported and passed on, would stop every page.
    run(ESBUILD, "--log-level=error", input=linker.bundle(linker.modules).encode())
