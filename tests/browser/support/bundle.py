"""Makes a copy of the client that loads as one script and one style sheet.

The client ships as more than a hundred files. Fetching them into an empty cache costs Chromium more
CPU than the rest of a typical test, so only the tests of loading itself use them one by one.
"""

import re
import shutil

from tests.support.programs import CHECKOUT, missing, run

WEB = CHECKOUT / "client" / "web"
ESBUILD = CHECKOUT / "node_modules" / ".bin" / "esbuild"
STYLE_SHEET = re.compile(r'<link rel="stylesheet" href="static/(.+)">')


def bundle_client(folder):
    """Fills `folder` and returns it. The single modules are there too, for a test to import."""
    if not ESBUILD.exists():
        missing("esbuild is not installed: run `npm ci`")
    shutil.copytree(WEB, folder, dirs_exist_ok=True)
    html = (WEB / "index.html").read_text("utf-8")
    imports = "".join(f'@import "./{path}";' for path in STYLE_SHEET.findall(html))
    styles = run(ESBUILD, "--bundle", "--loader=css", input=imports.encode(), cwd=WEB)
    (folder / "all.css").write_bytes(styles)
    (folder / "main.js").write_bytes(run(ESBUILD, "--bundle", "--format=esm", WEB / "main.js"))
    link = '<link rel="stylesheet" href="static/all.css"></head>'
    (folder / "index.html").write_text(STYLE_SHEET.sub("", html).replace("</head>", link), "utf-8")
    return folder
