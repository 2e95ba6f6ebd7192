from xml.etree import ElementTree

import pytest


@pytest.mark.databases("sqlite")
async def test_each_race_has_its_own_qr_code_which_scales_to_fit(server):
    host = await server.guest()
    codes = [await server.new_race(host, seats=2) for _ in range(2)]
    first, second = [await server.get(f"/api/races/{code}/qr", by=host) for code in codes]
    assert first != second
    image = ElementTree.fromstring(first)
    assert image.tag == "{http://www.w3.org/2000/svg}svg"
    assert "viewBox" in image.attrib
    assert "width" not in image.attrib
