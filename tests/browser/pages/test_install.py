"""Installing the site to a home screen.

The headless shell calls any page installable, so this checks what Chromium's report depends on.
"""

from tests.browser.app.test_addresses import behind_proxy  # noqa: F401

SIZE_OF_IMAGE = """async (src) => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    return `${image.width}x${image.height}`;
}"""


async def test_the_site_is_installable_under_a_sub_path(behind_proxy, visit):  # noqa: F811
    page = await visit(f"{behind_proxy}daily/freecell")
    devtools = await page.context.new_cdp_session(page)
    found = await devtools.send("Page.getAppManifest")
    assert found["errors"] == []
    manifest = found["manifest"]
    assert manifest["startUrl"] == manifest["scope"] == behind_proxy
    assert (manifest["name"], manifest["display"]) == ("Samedeal", "kStandalone")
    assert {"192x192", "512x512"} <= {icon["sizes"] for icon in manifest["icons"]}

    apple = await page.locator("[rel=apple-touch-icon]").evaluate("(link) => link.href")
    for url, sizes in (apple, "180x180"), *((i["url"], i["sizes"]) for i in manifest["icons"]):
        assert await page.evaluate(SIZE_OF_IMAGE, url) == sizes
