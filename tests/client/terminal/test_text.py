from samedeal_client.terminal.text import table


def test_wide_and_combining_characters_keep_columns_aligned():
    lines = table(["Player", ">Cards"], [["札遊び", 1], ["Zoe\u0308", 22], ["North", 333]])
    assert lines == ["Player  Cards", "札遊び      1", "Zoe\u0308        22", "North     333"]
