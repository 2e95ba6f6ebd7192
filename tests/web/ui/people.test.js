import assert from "node:assert/strict";
import { test } from "node:test";
import { spokenName } from "../../../client/web/ui/people.js";
import examples from "../../data/labelled_names.json" with { type: "json" };

test("no name passes for the label of a bot account", () => {
  for (const [name, bot_account, shown] of examples)
    assert.equal(spokenName({ name, bot_account }).replace(/[\u2068\u2069]/g, ""), shown);
});
